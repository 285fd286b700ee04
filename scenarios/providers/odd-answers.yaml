name: An answer with no text, or a vector of the wrong size, is a failure that says so
services:
  api.openai.com:
    - {post: /v1/responses, times: 1, json: {status: completed, output: []}}
    - post: /v1/responses
      times: 1
      json:
        status: completed
        output:
          - {type: message, content: [{type: output_text, text: '{"reply":"First","ask":"","memory":""}'}]}
          - {type: message, content: [{type: output_text, text: '{"reply":"Last","ask":"","memory":""}'}]}
          - {type: reasoning, content: [{type: reasoning_text, text: Thinking}]}
        usage: {input_tokens: 11, output_tokens: 7}
    - {post: /v1/responses, times: 1, status: 408, json: {error: "Too  slow sk-abc *** abcdefghijklmnopqrstuvw1 abcdefghijklmnopqrstuv1 abcdefghijklmnopqrstuvwxyz abcdefghijk1-mnopqrstuvwxyz"}}
    - {post: /v1/responses, times: 1, status: 409, json: {message: In use}}
    - {post: /v1/responses, times: 1, status: 422, json: {detail: Odd}}
    - {post: /v1/embeddings, times: 1, json: {data: [{embedding: [1, 2]}]}}
    - {post: /v1/embeddings, times: 1, json: {data: [{embedding: [0, 0]}]}}
steps:
  - turn: {say: a, via: serial, expect: {outcome: provider_failed, reply: {contains: no text in the answer}}}
  - turn: {say: b, via: serial, expect: {reply: Last}}
  - http: {get: /api/orch, expect: {json: {usage: {turns: 2, lastIn: 11, lastOut: 7, lastHost: openai}}}}
  - turn:
      say: c
      via: serial
      expect:
        reply:
          contains:
            - "HTTP 408: Too slow [key] [key] [key] abcdefghijklmnopqrstuv1 abcdefghijklmnopqrstuvwxyz abcdefghijk1-mnopqrstuvwxyz"
          not_contains: will not help
  - turn: {say: d, via: serial, expect: {reply: {contains: "HTTP 409: In use", not_contains: will not help}}}
  - turn: {say: e, via: serial, expect: {reply: {contains: [will not help, "HTTP 422: Odd"]}}}
  - mcp: {tool: memory.write, args: {content: a}, expect: {error_type: failed, text: "embedding failed: wrong embedding size"}}
  - mcp: {tool: memory.write, args: {content: a}, expect: {error_type: failed, text: "embedding failed: wrong embedding size"}}
