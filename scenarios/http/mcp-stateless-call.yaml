name: A stateless MCP call must name its tool and its revision in the headers too
steps:
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2026-07-28", mcp-method: tools/call, mcp-name: memory.search}
      json: &write
        jsonrpc: "2.0"
        id: 1
        method: tools/call
        params:
          name: memory.write
          arguments: {content: The kettle is teal}
          _meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28", io.modelcontextprotocol/clientCapabilities: {}}
      expect: &mismatch {status: 400, json: {error: {code: -32020}}}
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2030-01-01", mcp-method: tools/call, mcp-name: memory.write}
      json: *write
      expect: *mismatch
  - http:
      post: /mcp
      headers: {mcp-protocol-version: "2026-07-28", mcp-method: tools/call, mcp-name: memory.write}
      json: *write
      expect: {json: {result: {isError: false, content: [{text: Stored as m1}]}}}
