name: The prompt keeps within its budget, and the user's text is outside it
steps:
  - repeat:
      times: 4
      steps:
        - mcp: {tool: memory.write, args: {content: !repeat ["word{n} ", 170]}}
  - turn:
      say: word3
      llm: {}
      expect: {prompt: {length: {min: 5000}, contains: [word1, word2, word3, word4]}}
  - http:
      put: /api/mem/config
      json: {max_context_bytes: 1}
      expect: {json: {max_context_bytes: 4096}}
  - turn:
      say: !repeat ["word3 ", 680]
      llm: {scratchpad: {long: &goals [!repeat [g, 160], !repeat [g, 160], !repeat [g, 160]]}}
      expect:
        prompt: {length: {max: 4096}, contains: "RELEVANT MEMORIES\n- [50%] word3"}
        input: {length: {min: 4080}}
  - http: {post: /api/orch, json: {sysPrompt: !repeat [d, 1500]}}
  - turn:
      say: word3
      llm: {}
      expect:
        prompt:
          length: {max: 4096}
          contains: !repeat [d, 1500]
          matches: "## OMITTED\nNo room for: .*memories"
