name: A message in a forum's topic is answered there
device: {allow: [workshop]}
steps:
  - turn: {group: workshop, topic: 7, say: Here?, llm: {reply: Here.}, expect: {reply: Here., input: {not_contains: QUOTED}}}
  - turn: {say: Privately?, llm: {reply: Privately.}, expect: {reply: Privately.}}
  - turn:
      group: workshop
      topic: 9
      say: Look it up.
      llm: {reply: Looking., session_ops: [{op: spawn, task: Look}]}
  - synthesis: {llm: {reply: Found.}}
    expect: {sent: [{topic: 9, text: {contains: finished}}, {topic: 9, text: Found.}]}
  - turn: {group: workshop, say: In general?, llm: {reply: In general.}, expect: {reply: In general.}}
