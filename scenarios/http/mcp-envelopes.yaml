name: MCP checks the envelope of each request
steps:
  - http: {post: /mcp, json: {jsonrpc: "2.0", id: a, method: ping}, expect: {json: {jsonrpc: "2.0", id: a, result: {}}}}
  - http:
      post: /mcp
      json: {jsonrpc: "1.0", id: 1, method: ping}
      expect: {status: 400, json: {jsonrpc: "2.0", id: null, error: {code: -32600, message: invalid request}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1}
      expect: {status: 400, json: {jsonrpc: "2.0", id: null, error: {code: -32600, message: invalid request}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1.5, method: ping}
      expect: {status: 400, json: {jsonrpc: "2.0", id: null, error: {code: -32600, message: invalid request}}}
  - http: {post: /mcp, json: {jsonrpc: "2.0", method: ping}, expect: {status: 202}}
  - http:
      post: /mcp
      body: "{"
      expect: {status: 400, json: {jsonrpc: "2.0", id: null, error: {code: -32700, message: parse error}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: ping}
      headers: {MCP-Protocol-Version: "2020-01-01"}
      expect:
        status: 400
        json: {jsonrpc: "2.0", id: 1, error: {code: -32600, message: unsupported protocol version}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: ping}
      headers: {MCP-Protocol-Version: "2024-11-05"}
      expect: {json: {jsonrpc: "2.0", id: 1, result: {}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: ping}
      headers: {Origin: "http://other.example"}
      expect: {status: 403, json: {error: foreign origin}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: initialize, params: {protocolVersion: old}}
      expect:
        json:
          jsonrpc: "2.0"
          id: 1
          result: {protocolVersion: "2025-11-25", capabilities: {tools: {}}, serverInfo: {name: nimbus}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: tools/list, params: {cursor: x}}
      expect: {json: {jsonrpc: "2.0", id: 1, error: {code: -32602, message: unknown cursor}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: other}
      expect: {json: {jsonrpc: "2.0", id: 1, error: {code: -32601, message: unknown method}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: tools/call, params: {name: other}}
      expect: {json: {jsonrpc: "2.0", id: 1, error: {code: -32602, message: unknown tool}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: tools/call, params: {name: session.list}}
      expect:
        json:
          jsonrpc: "2.0"
          id: 1
          result:
            content: [{type: text, text: "{\"jobs\":[]}"}]
            isError: false
            structuredContent: {success: true, output: "{\"jobs\":[]}", error: "", error_type: ""}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: tools/call, params: {name: skill.get}}
      expect:
        json:
          jsonrpc: "2.0"
          id: 1
          result:
            content: [{type: text, text: id is required}]
            isError: true
            structuredContent: {success: false, output: "", error: id is required, error_type: invalid_arguments}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: tools/list, params: {_meta: {io.modelcontextprotocol/clientCapabilities: {}}}}
      headers: {MCP-Protocol-Version: "2026-07-28", Mcp-Method: tools/list}
      expect:
        status: 400
        json:
          jsonrpc: "2.0"
          id: 1
          error: {code: -32602, message: "_meta needs protocolVersion and clientCapabilities"}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: tools/list, params: {_meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28"}}}
      expect:
        status: 400
        json:
          jsonrpc: "2.0"
          id: 1
          error: {code: -32602, message: "_meta needs protocolVersion and clientCapabilities"}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: server/discover, params: &now {_meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28", io.modelcontextprotocol/clientCapabilities: {}}}}
      headers: {MCP-Protocol-Version: "2026-07-28", Mcp-Method: server/discover}
      expect:
        json:
          jsonrpc: "2.0"
          id: 1
          result:
            supportedVersions: ["2026-07-28", "2024-11-05", "2025-06-18", "2025-11-25"]
            capabilities: {tools: {}}
            "_meta": {io.modelcontextprotocol/serverInfo: {name: nimbus}}
            ttlMs: 0
            cacheScope: private
            resultType: complete
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: ping, params: *now}
      headers: {MCP-Protocol-Version: "2026-07-28", Mcp-Method: ping}
      expect: {status: 404, json: {jsonrpc: "2.0", id: 1, error: {code: -32601, message: unknown method}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: ping, params: *now}
      headers: {Mcp-Method: ping}
      expect:
        status: 400
        json: {jsonrpc: "2.0", id: 1, error: {code: -32020, message: the headers do not match the body}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 1, method: ping, params: *now}
      headers: {MCP-Protocol-Version: "2026-07-28"}
      expect:
        status: 400
        json: {jsonrpc: "2.0", id: 1, error: {code: -32020, message: the headers do not match the body}}
