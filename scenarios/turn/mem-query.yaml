name: A mem_query is answered in the next turn, and only there
matrix: {provider: [openai, anthropic, custom]}
steps:
  - mcp: {tool: memory.write, args: {content: The boiler was serviced in October}}
  - turn:
      say: Check something for me.
      llm: {reply: Looking., mem_query: [boiler serviced]}
      expect: {input: {not_contains: "[MEMORY RESULTS]"}}
  - turn:
      say: Well?
      llm: {reply: In October.}
      expect:
        input: {matches: '^\[MEMORY RESULTS\]\nmem_query "boiler serviced":\n- \[50%\] The boiler'}
  - turn:
      say: Thanks.
      llm: {reply: Any time.}
      expect: {input: {not_contains: "[MEMORY RESULTS]"}}
