name: A sub-agent whose provider answers oddly fails with the reason, or is started again
device: {provider: [anthropic, openai]}
requires: [virtual_time]
services:
  api.openai.com:
    - {post: /v1/responses, request: {input: {contains: bad id}, background: true}, json: {id: a/b}}
    - {post: /v1/responses, request: {background: true, store: true, tools: [{type: web_search}]}, json: {id: r1}}
    - {get: /v1/responses/r1, times: 1, text: not JSON}
    - {get: /v1/responses/r1, times: 1, json: {status: queued}}
    - {get: /v1/responses/r1, json: {status: completed, output: []}}
  api.anthropic.com:
    - {post: /v1/sessions, times: 1, status: 404, json: {error: {message: No such agent}}}
    - {post: /v1/sessions, times: 1, json: {id: s1}}
    - {post: /v1/sessions, times: 1, json: {id: s2}}
    - {get: /v1/sessions/s1/events, json: {data: [{type: session.status_idle, stop_reason: {type: retries_exhausted}}]}}
    - {get: /v1/sessions/s2/events, json: {data: [{type: session.status_idle, stop_reason: {type: end_turn}}]}}
steps:
  - mcp: {tool: session.spawn, args: {task: bad id, provider: openai}}
  - {wait: 20s, expect: {sent: {contains: no usable id}}}
  - mcp: {tool: session.spawn, args: {task: empty, provider: openai}}
  - {wait: 50s, expect: {sent: [], log: {contains: unreadable answer}}}
  - {wait: 30s, expect: {sent: {contains: no text in the answer}}}
  - mcp: {tool: session.spawn, args: {task: cut}}
  - {wait: 1m, expect: {sent: {contains: incomplete answer}}}
  - mcp: {tool: session.spawn, args: {task: silent}}
  - {wait: 1m, expect: {sent: {contains: no text in the answer}}}
