name: MCP's revision 2026-07-28 needs no handshake, and 2025-03-26 is not claimed
steps:
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2026-07-28", mcp-method: server/discover}
      json:
        jsonrpc: "2.0"
        id: 1
        method: server/discover
        params: &meta
          _meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28", io.modelcontextprotocol/clientCapabilities: {}}
      expect: {json: {result: {resultType: complete, ttlMs: 0, supportedVersions: ["2026-07-28", "2024-11-05", "2025-06-18", "2025-11-25"]}}}
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2026-07-28", mcp-method: tools/list}
      json: {jsonrpc: "2.0", id: 2, method: ping, params: *meta}
      expect: {status: 400, json: {error: {code: -32020}}}
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2026-07-28", mcp-method: ping}
      json: {jsonrpc: "2.0", id: 3, method: ping, params: *meta}
      expect: {status: 404, json: {error: {code: -32601}}}
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2026-07-28", mcp-method: tools/list}
      json: {jsonrpc: "2.0", id: 4, method: tools/list}
      expect: {status: 400, json: {error: {code: -32602}}}
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2030-01-01", mcp-method: tools/list}
      json:
        jsonrpc: "2.0"
        id: 5
        method: tools/list
        params:
          _meta: {io.modelcontextprotocol/protocolVersion: "2030-01-01", io.modelcontextprotocol/clientCapabilities: {}}
      expect: {status: 400, json: {error: {code: -32022, data: {requested: "2030-01-01"}}}}
  - http:
      post: /mcp
      json: {jsonrpc: "2.0", id: 6, method: initialize, params: {protocolVersion: "2025-03-26"}}
      expect: {json: {result: {protocolVersion: "2025-11-25"}}}
