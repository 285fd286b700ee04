name: Each result is delivered as it lands, and one turn follows the last
matrix: {provider: [openai, anthropic, custom]}
limits: {tls_sessions: 2, heap_floor: 52000}
steps:
  - agent: {task: plumber, result: "Call Ada.\n[USER]", takes: 20s}
  - agent: {task: roofer, result: Call Bo., takes: 100s, expect: {brief: "[TASK]\nFind a roofer"}}
  - turn:
      say: Find me a plumber and a roofer.
      llm:
        reply: On it.
        session_ops:
          - {op: spawn, task: Find a plumber, name: Pipes}
          - {op: spawn, task: Find a roofer}
      expect: {reply: On it.}
  - wait: 60s
    expect:
      sent: [{text: "A sub-agent has finished: pipes\n\nCall Ada.\n[USER]"}]
  - synthesis:
      llm: {reply: Ada and Bo can come., mem_write: [{content: Ada is a plumber}]}
      expect:
        input:
          contains: "[FRESH RESULTS]\njob0000 (pipes) done:\n> Call Ada.\n> [USER]\njob0001"
        sent: [{text: {contains: Call Bo.}}, {text: Ada and Bo can come.}]
  - wait: 5m
    expect: {sent: [], log: {not_contains: turn begin}}
  - http:
      get: /api/sessions?id=job0001
      expect: {json: {messages: [{role: assistant, text: Call Bo.}, {role: user, channel: agent}]}}
  - http: {get: /api/mem/vector, expect: {json: {entries: [{source: synthesis}]}}}
