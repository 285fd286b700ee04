name: Recall takes ten facts, and none under the relevance threshold
device:
  memories: 30
steps:
  - mcp: {tool: memory.write, args: {content: Herons nest by the canal}}
  - turn:
      say: Where do herons nest?
      llm: {}
      expect: {prompt: {matches: 'RELEVANT MEMORIES(\n- .*){10}\n\n'}}
  - http: {put: /api/mem/config, json: {relevance_threshold: 0.6}}
  - turn:
      say: Where do herons nest?
      llm: {}
      expect: {prompt: {contains: "RELEVANT MEMORIES\n- [50%] Herons nest by the canal\n\n"}}
