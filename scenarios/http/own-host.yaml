name: A host of the scenario's own is dialled by its name
device: {provider: custom}
services:
  llm.home.example:
    - post: /v1/chat/completions
      request: {messages: {contains: Anyone home}}
      json:
        choices:
          - finish_reason: stop
            message: {role: assistant, content: '{"reply":"At home.","ask":"","memory":""}'}
steps:
  - http: {post: /api/orch, json: {custBase: "https://llm.home.example", clr_custDial: true}}
  - turn: {say: "Anyone home?", via: serial, expect: {reply: At home.}}
    expect: {requests: [{host: llm.home.example, method: POST, path: /v1/chat/completions}]}
  - fault: {service: llm.home.example, status: 503, times: 2}
  - turn: {say: "Anyone home?", via: serial, expect: {reply: {contains: HTTP 503}}}
