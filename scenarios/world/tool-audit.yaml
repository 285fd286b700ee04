name: Every tool call is audited, with its arguments cut to 500 bytes
steps:
  - turn: {say: Keep this., llm: {mem_write: [{content: !repeat [x, 900]}]}}
  - mcp: {tool: memory.pin, args: {action: staple}, expect: {error_type: invalid_arguments}}
  - http:
      get: /api/mem/blob?kind=log
      expect:
        json:
          messages:
            - text: 'memory.pin {"action":"staple"}'
              tags: "mcp owner invalid_arguments: action is not one of the listed values"
            - {role: tool, text: {length: 513}, tags: turn owner ok, durationMs: {min: 1}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: tools/call, params: {name: memory.update, arguments: {}}}
      expect:
        json:
          result:
            structuredContent:
              {success: false, output: "", error: content is required, error_type: invalid_arguments}
