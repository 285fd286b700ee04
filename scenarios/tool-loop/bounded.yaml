name: The eighth round must end the turn, and a long result is cut
matrix: {provider: [openai, anthropic, custom]}
device:
  settings: {orchLoop: true}
steps:
  - turn:
      say: Keep looking.
      llm: [&look {tools: [{name: session.list}]}, *look, *look, *look, *look, *look, *look, {reply: Enough.}]
      expect: {reply: Enough., calls: 8, tools: [], tool_results: {length: 7}}
  - turn: {say: !repeat [long, 3000], via: web, llm: {}}
  - turn:
      say: Read that back.
      llm: [{tools: [{name: memory.episodic}]}, {reply: Read.}]
      expect: {tool_results: [{length: 8198, matches: '\n\(cut\)$'}]}
