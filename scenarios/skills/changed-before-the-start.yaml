name: A skill that changes between a spawn and the sub-agent's start stays out of the brief
device:
  settings: {orchLoop: true}
steps:
  - mcp: {tool: skill.save, args: {id: terse, md: Use ten words.}}
  - turn: {say: /skill approve terse, expect: {reply: Approved.}}
  - agent: {task: Sum it up, expect: {brief: "[TASK]\nSum it up"}}
  # A sub-agent starts after the turn, and by then the new text awaits approval.
  - turn:
      say: Have it summed up, and make that skill stricter.
      llm:
        - tools:
            - {name: session.spawn, args: {task: Sum it up, skill: terse}}
            - {name: skill.save, args: {id: terse, md: Use five words.}}
        - reply: On it.
      expect: {tool_results: [Started job0000, {contains: inert}]}
  - wait: 3s
