name: A result that is too large to fetch fails at once
steps:
  - agent: {task: Write, takes: 1s, result: !repeat [x, 300000]}
  - turn: {say: Go., llm: {reply: Going., session_ops: [{op: spawn, task: Write a book}]}}
  - wait: 20s
    expect: {sent: {contains: [{text: {contains: [has failed, too large]}}]}}
