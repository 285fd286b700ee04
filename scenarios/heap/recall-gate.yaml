name: On a low heap recall is skipped and the turn goes on
device:
  free_heap: 40000
  options: {turn_floor: 28000}
steps:
  - mcp: {tool: memory.write, args: {content: The wine is in the cellar}}
  - turn:
      say: Where is the wine?
      llm: {reply: I am not sure.}
      expect:
        reply: I am not sure.
        embedded: []
        prompt: {not_contains: "## RELEVANT MEMORIES"}
        log: {contains: "recall skipped: low heap"}
