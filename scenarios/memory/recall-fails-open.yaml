name: A failed embedding costs the recall, never the reply
steps:
  - mcp: {tool: memory.write, args: {content: The gate code is 4417}}
  - fault: {service: embeddings, status: 500}
  - turn:
      say: What is the gate code?
      llm: {reply: I cannot recall it.}
      expect:
        reply: I cannot recall it.
        prompt: {not_contains: "4417"}
        log: {contains: "recall skipped: embedding failed: HTTP 500"}
  - turn: {say: The gate code?, llm: {}, expect: {prompt: {contains: "4417"}}}
