name: The chat service needs the token, names what is wrong with a request, and stores no failure
steps:
  - http: {get: /health, token: null, expect: {status: 401}}
  - http: {get: /sessions/a/history, token: wrong, expect: {status: 401}}
  - http: {post: /chat, token: null, json: {sessionId: a, message: Hi}, expect: {status: 401}}
  - http: {post: /chat/stream, token: null, json: {sessionId: a, message: Hi}, expect: {status: 401}}
  - http: {post: /chat, json: {message: Hi}, expect: {status: 400, text: {contains: sessionId}}}
  - http: {post: /chat/stream, json: {sessionId: a}, expect: {status: 400, text: {contains: message}}}
  - chat: {say: Hi, temperature: 2.5, expect: {status: 400, error: {contains: from 0 to 2}}}
  - chat: {say: Hi, model: two words, expect: {status: 400, error: {contains: model}}}
  - http: {get: /sessions//history, expect: {status: 404, text: {contains: no such route}}}
  - fault: {service: provider, status: 500, times: 4}
  - chat: {say: Hi, expect: {status: 502, error: HTTP 500}}
  - chat: {say: Hi, stream: true, expect: {status: 502, error: HTTP 500}}
  - chat: {say: Hi, ends: refused, expect: {status: 502, error: the model refused}}
  - http: {get: /sessions/default/history, expect: {json: {episodes: []}}}
  - chat: {say: Hi, model: gpt-other, expect: {request: {model: gpt-other}, json: {model: gpt-other}}}
