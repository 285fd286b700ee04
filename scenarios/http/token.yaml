name: Every route needs the token, in either header
steps:
  - http: {get: /api/state, token: null, expect: {status: 401, json: {error: {contains: token}}}}
  - http: {get: /api/orch, token: "0123456789abcdef01234567", expect: {status: 401}}
  - http: {post: /api/chat, form: {text: Hi}, token: "", expect: {status: 401}}
  - http: {post: /mcp, headers: {Authorization: Bearer wrong}, expect: {status: 401}}
  - http: {get: /no/such/route, token: null, expect: {status: 401}}
  - http: {get: /no/such/route, expect: {status: 404}}
  - http: {delete: /api/state, expect: {status: 405}}
  - http: {get: /api/state, expect: {json: {mode: 1, build: test, clock: {synced: true}}}}
