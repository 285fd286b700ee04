name: The next request shows Anthropic its own call with the arguments
device: {provider: anthropic, settings: {orchLoop: true}}
steps:
  - turn:
      say: What of the kettle?
      llm: [{tools: {name: memory.search, args: {query: kettle}}}, {reply: Nothing.}]
      expect:
        request:
          messages:
            - {role: user}
            - {role: assistant, content: [{type: tool_use, name: memory_search, input: {equals: {query: kettle}}}]}
            - {role: user, content: [{type: tool_result, content: No memories match.}]}
