name: A stopped sub-agent is cancelled at its provider, and reports nothing
matrix: {provider: [openai, anthropic]}
steps:
  - agent: {takes: 50s, expect: {cancelled: true}}
  - http: {post: /api/sessions, json: {task: Dig}, expect: {json: {msg: Started job0000}}}
  - wait: 10s
  - http: {post: /api/sessions, form: {op: terminate, id: job0000}}
  - wait: 2m
    expect: {log: {not_contains: ORCH REPLY}}
  - http: {post: /api/sessions, form: {op: terminate, id: job0000}, expect: {status: 404}}
  - http: {get: /api/sessions, expect: {json: {jobs: [{state: cancelled}]}}}
