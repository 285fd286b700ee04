name: Another provider takes over in mid-loop, and no tool runs twice
device:
  provider: [openai, anthropic]
  settings: {orchLoop: true}
steps:
  - turn:
      say: Note it.
      delay: 5s
      llm:
        - tools: [{name: memory.write, args: {content: The gate is green}}]
        - tools: [{name: session.list}]
        - reply: Noted.
      during: [{when: provider_asked, fault: {service: responses, status: 401}}]
      expect:
        providers: [openai, openai, anthropic, anthropic]
        tool_results: [Stored as m1, '{"jobs":[]}']
        embedded: [The gate is green]
