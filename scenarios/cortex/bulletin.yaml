name: The bulletin is made from eight sections in one call, and outlives failures and a reboot
device: {allow: [guest], settings: {cortexOn: true, cortexInterval: 600}}
steps:
  - bulletin: {expect: {outcome: empty, calls: 0}}
  - turn:
      say: About me.
      llm:
        mem_write:
          - {content: Her name is Ada, type: identity, importance: 0.9}
          - {content: We chose LittleFS, type: decision}
          - {content: Likes green tea, type: preference}
          - {content: Ship by March, type: goal}
          - {content: The launch party happened, type: event}
          - {content: Works late at night, type: observation}
      expect: {prompt: {not_contains: Memory Context}}
  - mcp: {tool: memory.write, args: {content: Lives in Leeds, type: identity, importance: 0.95}}
  - mcp: {tool: memory.write, args: {content: x, type: rumour}, expect: {error_type: invalid_arguments}}
  - turn: {from: guest, say: Hi, llm: {mem_write: [{content: A guest's secret}]}}
  - bulletin:
      llm: Ada lives in Leeds.
      expect:
        calls: 1
        prompt: {contains: "500"}
        input:
          not_contains: secret
          matches: '(?s)## Identity\n- Lives in Leeds\n- Her name is Ada\n## Recent\n.*## Decisions\n- We chose LittleFS\n## Important\n- Lives in Leeds\n.*## Preferences\n- Likes green tea\n## Goals\n- Ship by March\n## Events\n- The launch party happened\n## Observations\n- Works late at night$'
  - turn:
      say: Hi
      via: serial
      expect: {prompt: {contains: "## Memory Context\nAda lives in Leeds.\n\n## CAPABILITIES"}}
  - chat: {say: Hi, expect: {prompt: {contains: "## Memory Context\nAda lives in Leeds."}}}
  - turn: {from: guest, say: Hello, expect: {prompt: {not_contains: Leeds}}}
  - bulletin: {refresh: true, llm: " ", expect: {outcome: provider_failed}}
  - fault: {service: provider, status: 400}
  - reboot: power
  - name: It is made at start, where this one fails
    bulletin: {expect: {outcome: provider_failed}}
  - turn: {say: Hi again, expect: {prompt: {contains: Ada lives in Leeds.}}}
  - mcp: {tool: system.health, expect: {text: {contains: the bulletin is stale}}}
  - bulletin: {llm: A fresh one., expect: {input: {contains: "## Goals\n- Ship by March"}}}
  - http: {get: /api/cortex, expect: {json: {bulletin: A fresh one., breakers: []}}}
