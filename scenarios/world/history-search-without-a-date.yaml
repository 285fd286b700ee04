name: Before the clock is set the history can be searched, but not by age
device: {clock: unset}
steps:
  - turn: {say: The kettle is teal., llm: {reply: Noted.}}
  - mcp: {tool: memory.episodic, args: {text: kettle}, expect: {text: {contains: The kettle is teal.}}}
  - mcp: {tool: memory.episodic, args: {since_hours: 1}, expect: {text: the date is not known yet}}
  - mcp: {tool: memory.episodic, args: {before_hours: 1}, expect: {text: the date is not known yet}}
