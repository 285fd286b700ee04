name: The health report names each part that is missing
device: {sd: false, clock: unset, settings: {cortexOn: true}}
steps:
  - http: {post: /api/orch, json: {clr_oaiKey: 1, clr_antKey: 1, clr_custKey: 1, clr_mistKey: 1, clr_custModel: 1, clr_tgToken: 1}}
  - mcp: {tool: system.health, expect: {json: {ok: 6, degraded: 1, absent: 3, components: {contains: [{key: sd, detail: no card at boot}, {key: provider, detail: no key}, {key: telegram, detail: no token}, {key: clock, detail: not set}, {key: cortex, state: ok}]}}}}
  - http:
      get: /health
      expect:
        json: {service: nimbus, status: degraded, inferenceService: "", embeddingService: "", memoryService: flash}
  - http: {get: /api/orch, expect: {json: {orchHost: openai, hasTg: false, sttProv: "", providers: {openai: {hasKey: false}}, cust: {hasKey: false}}}}
  - http: {get: /api/state, expect: {json: {memSd: false, sdLost: false, clock: {synced: false, now: ""}}}}
  - http: {get: /api/mem/stats, expect: {json: {maxVectors: 400, embedAvailable: false, archived: 0, blobFiles: 0, store: flash}}}
  - http:
      get: "/api/mem/blob?path=0123456789012345678901234567890123456789.txt"
      expect: {status: 404, json: {error: no such blob}}
  - http: {post: /chat, json: {sessionId: s, message: a}, expect: {status: 503, json: {error: no API key}}}
  - mcp: {tool: session.spawn, args: {task: t, project: p}, expect: {error_type: failed, text: files need an SD card}}
  - serial: {send: STATUS, expect: {contains: [sd=absent vec=0/400 jobs=0, "scr=blank want=blank", "sfx=0 vol=0 sync=0"]}}
