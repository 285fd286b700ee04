name: The snapshot shows the last prompt by section, and memories stop at 12 KiB
steps:
  - repeat:
      times: 12
      steps:
        - mcp: {tool: memory.write, args: {content: !repeat ["topic{n} ", 170]}}
  - http: {put: /api/mem/config, json: {retrieval_count: 100}}
  - turn: {say: topic3, llm: {memory: Only for next time}}
  - http:
      get: /api/mem/working
      expect:
        json:
          budget: 32768
          bytes: {max: 32768}
          tokens: {min: 3000}
          omitted: []
          sections:
            - {name: rules, text: {contains: You cannot read or change API keys}}
            - {name: identity, text: {contains: ESP32-S3}}
            - {name: directive}
            - name: capabilities
              text: {contains: ["SD card: present", "Network: up", "- memory.archive: ", "- system.health: "]}
            - {name: sessions}
            - {name: scratchpad}
            - {name: memories, bytes: {min: 11000, max: 12288}}
            - {name: explainer, text: {contains: memory.config}}
