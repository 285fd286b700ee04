name: The digest follows a sub-agent, which is forgotten half an hour after its end
requires: [virtual_time]
device: {allow: [guest]}
steps:
  - turn: {say: Go., llm: {session_ops: [{op: spawn, task: Count the stars, name: stars, model: gpt-5}]}}
  - turn:
      say: How is it going?
      expect:
        prompt: {contains: "- job0000 (stars) running on openai/gpt-5: Count the stars"}
        input: {contains: Started job0000}
  - turn: {say: Anything?, from: guest, expect: {prompt: {not_contains: stars}}}
  - serial: {send: STATUS, expect: {contains: jobs=1}}
  - synthesis: {llm: {}, expect: {prompt: {matches: "done on openai/gpt-5, [0-9]+ tokens, result pending"}}}
  - wait: 29m
  - http: {get: /api/sessions, expect: {json: {jobs: [{tag: job0000, state: done, pending: false}]}}}
  - wait: 2m
  - mcp: {tool: session.list, expect: {json: {jobs: []}}}
