name: Without a card there are no skills and no files, but sub-agents work
device: {sd: false}
steps:
  - turn: {say: /skill, expect: {reply: Skills need an SD card.}}
  - turn: {say: Hello., expect: {prompt: {not_contains: [skill.save, files.read]}}}
  - mcp: {tool: session.spawn, args: {task: Go, project: house}, expect: {text: files need an SD card}}
  - mcp: {tool: session.spawn, args: {task: Go}}
  - synthesis: {llm: {reply: Over.}, expect: {reply: Over.}}
