name: Anthropic is told which tool calls have failed
device:
  provider: anthropic
  settings: {orchLoop: true}
steps:
  - turn:
      say: What is running, and what is in my plan?
      llm:
        - tools:
            - {name: session.list}
            - {name: files.read, args: {project: notes, name: plan.md}}
        - reply: Nothing is running, and there is no plan.
      expect:
        request:
          messages:
            - {role: user}
            - {role: assistant}
            - content:
                - {is_error: false}
                - {is_error: true, content: "Error (not_found): no such file"}
