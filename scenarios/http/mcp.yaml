name: MCP initialises, lists its tools and reports errors the standard way
steps:
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: a, method: initialize, params: {protocolVersion: 2025-06-18}}
      expect: {json: {id: a, result: {protocolVersion: 2025-06-18, capabilities: {tools: {}}}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", method: notifications/initialized}
      expect: {status: 202, text: ""}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 2, method: tools/list}
      expect: {json: {result: {tools: {contains: [{name: memory.write}, {name: memory.search}]}}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 3, method: resources/list}
      expect: {json: {error: {code: -32601}}}
  - http: {post: /mcp, body: "{", expect: {status: 400, json: {error: {code: -32700}}}}
  - http: {post: /mcp, headers: {Origin: "http://elsewhere.example"}, expect: {status: 403}}
  - mcp: {tool: memory.forget, expect: {error: true, text: unknown tool}}
  - mcp: {tool: memory.write, expect: {error: true, text: content is required}}
  - mcp: {tool: memory.search, args: {query: 7}, expect: {text: query must be of type string}}
  - mcp: {tool: memory.search, args: {query: anything}, expect: {text: No memories match.}}
