name: A sub-agent that never ends is cancelled after half an hour, whatever its polls meet
requires: [virtual_time]
matrix: {provider: [openai, anthropic]}
steps:
  - agent: {takes: 5h, expect: {cancelled: true}}
  - fault: {service: poll, status: 500, times: 5}
  - turn: {say: Go., via: serial, llm: {session_ops: [{op: spawn, task: Think}]}}
  - wait: 29m
    expect: {log: {contains: "job0000: HTTP 500", not_contains: has failed}}
  - synthesis:
      llm: {reply: It gave up.}
      expect:
        reply: It gave up.
        input: {contains: "error:\n> timed out after 30 minutes"}
        log: {contains: "ORCH REPLY [serial]: A sub-agent has failed: job0000"}
