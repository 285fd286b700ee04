name: The routes that report the device's state give every field
device: {memories: [{content: The kettle is teal, importance: 0.7, age: 3h}], settings: {subPrio: openai, ttsVoice: nova}}
steps:
  - http: {get: /api/lastturn, expect: {status: 404, json: {error: no turn since the last reset}}}
  - http:
      get: /api/state
      expect:
        json:
          mode: 1
          jobs: 0
          memSd: true
          sdLost: false
          memFlashFull: false
          faults: {}
          device: {lights: null, screen: "", config: {}}
          sta: true
          clock: {synced: true}
  - http:
      get: /api/state
      expect:
        json:
          fw: {matches: '^[0-9]+\.[0-9]+'}
          build: test
          heap: {min: 40000}
          heapMin: {min: 40000}
          heapTotal: {min: 100000}
          psramFree: {min: 4000000}
          mem: {intFree: {min: 40000}, intLargest: {min: 10000}}
          uptime: {min: 1}
          staIp: {matches: '^[1-9]'}
          clock: {now: {contains: "2026-03-02T09:0"}}
  - turn: {say: Hello, via: web, llm: {reply: Hi, memory: Greeted, scratchpad: {short: [a], mid: [b], long: [c, d]}}}
  - http:
      get: /api/orch
      expect:
        json:
          running: true
          orchHost: openai
          provPrio: openai
          subPrio: openai
          orchLoop: false
          midFail: true
          provTimeout: 120
          sttProv: mistral
          ttsProv: mistral
          ttsOn: false
          ttsVoice: nova
          directive: "Be brief, warm and exact. Ask when a request is unclear, and admit what you do not know."
          mem: Greeted
          directiveIsDefault: true
          hasTg: true
          tgAllow: "5000000001"
          mcpOn: true
          providers:
            openai: {hasKey: true, model: gpt-6.1-terra}
            anthropic: {hasKey: true, model: claude-sonnet-4-6}
            mistral: {hasKey: true, model: ""}
            custom: {hasKey: true, model: local}
          cust: {base: "https://llm.example", conv: openai, hasKey: true, model: local}
          usage: {turns: 1, lastOut: 49, lastHost: openai}
          jobs: []
  - http: {get: /api/orch, expect: {json: {usage: {lastIn: {min: 100}}}}}
  - http:
      get: /api/mem/stats
      expect:
        json:
          vectors: 1
          maxVectors: 5000
          scratchItems: 4
          episodicMsgs: 2
          epiTruncated: false
          epiFloor: ""
          embedAvailable: true
          embedLocked: true
          archived: 0
          blobFiles: 0
          blobBytes: 0
          sdPresent: true
          sdLost: false
          flashFull: false
          store: sd
          embed: {provider: openai, model: text-embedding-3-small, dims: 256}
  - http: {get: /api/mem/stats, expect: {json: {dbBytes: {min: 400}}}}
  - http:
      get: /api/mem/vector
      expect:
        json:
          mode: browse
          total: 1
          entries:
            - {id: m1, content: The kettle is teal, importance: 0.7, permanent: false, creator: false, source: seed, space: owner, type: fact, ttlHours: 720, tsHours: 492342}
  - http:
      get: "/api/mem/vector?query=The+kettle"
      expect:
        json:
          mode: search
          unsearched: 0
          total: 1
          entries:
            - id: m1
              content: The kettle is teal
              importance: 0.7
              permanent: false
              creator: false
              source: seed
              space: owner
              type: fact
              ttlHours: 720
              tsHours: 492342
              distance: 0.2412
  - http:
      get: /api/mem/embedcfg
      expect:
        json:
          provider: openai
          model: text-embedding-3-small
          dims: 256
          locked: true
          vectors: 1
          reembed: {running: false, done: 1, total: 1, problem: ""}
  - http:
      get: /api/mem/config
      expect:
        json:
          retrieval_count: 10
          relevance_threshold: 0
          decay_factor: 0.95
          max_context_bytes: 0
          max_vectors: 5000
  - http:
      get: /api/mem/episodic
      expect:
        json:
          messages:
            - {id: 2, session: web, channel: web, ts: 492345, role: assistant, kind: message, text: Hi, blob: "", tags: ""}
            - {id: 1, session: web, channel: web, ts: 492345, role: user, kind: message, text: Hello, blob: "", tags: ""}
          total: 2
          olderExists: false
          unreadable: false
          coldFiles: 1
  - http: {get: /api/mem/episodic, expect: {json: {messages: {contains: {time: {matches: '^2026-03-02T09:0[0-9]Z$'}}}, coldBytes: {min: 100}, searchedTo: {contains: "2026-03-02"}, nextBefore: ""}}}
  - http: {get: /api/sessions, expect: {json: {sessions: [{id: web, channel: web, messages: 2}], jobs: []}}}
  - http: {get: /api/sessions, expect: {json: {sessions: [{last: {contains: "2026-03-02T09:0"}}]}}}
  - http:
      get: /api/cortex
      expect:
        json:
          bulletin: ""
          settings:
            cortexOn: false
            cortexTick: 30
            cortexInterval: 3600
            cortexWords: 500
            cortexHung: 300
            cortexStale: 60
            cortexBreaker: 3
          lastBulletin: due
          breakers: []
          warnings: []
          signalCount: 0
          signals: []
  - http:
      get: /health
      expect:
        json:
          service: nimbus
          status: healthy
          inferenceService: "https://api.openai.com"
          embeddingService: "https://api.openai.com"
          memoryService: sd
  - http: {get: /api/lastturn, expect: {json: {ok: true, input: {contains: "[USER]\nHello"}, output: {contains: Greeted}, turn: {reply: Hi}}}}
  - mcp:
      tool: system.health
      expect:
        json:
          cortex:
            settings:
              cortexOn: false
              cortexTick: 30
              cortexInterval: 3600
              cortexWords: 500
              cortexHung: 300
              cortexStale: 60
              cortexBreaker: 3
            lastBulletin: due
            breakers: []
            warnings: []
            signalCount: 0
          components:
            - {key: heap, label: Internal heap, state: ok, detail: ""}
            - {key: psram, label: PSRAM, state: ok, detail: ""}
            - {key: flash, label: Flash, state: ok, detail: ""}
            - {key: sd, label: SD card, state: ok, detail: ""}
            - {key: memory, label: Long-term memory, state: ok, detail: ""}
            - {key: embeddings, label: Embeddings, state: ok, detail: ""}
            - {key: provider, label: Provider, state: ok, detail: ""}
            - {key: telegram, label: Telegram, state: ok, detail: ""}
            - {key: clock, label: Clock, state: ok, detail: ""}
          ok: 9
          degraded: 0
          absent: 0
