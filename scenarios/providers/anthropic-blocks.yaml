name: Anthropic's text counts only when the answer calls no tool
device: {provider: anthropic, settings: {orchLoop: true}}
services:
  api.anthropic.com:
    - post: /v1/messages
      times: 1
      json:
        stop_reason: tool_use
        content: [{type: text, text: Let me look.}, {type: tool_use, id: t1, name: session_list, input: {}}]
        usage: {input_tokens: 10, output_tokens: 1}
    - post: /v1/messages
      times: 1
      request:
        max_tokens: 8192
        tool_choice: {equals: {type: any}}
        messages:
          - {role: user}
          - {role: assistant, content: [{type: tool_use, id: t1, name: session_list, input: {}}]}
          - {role: user, content: [{type: tool_result, tool_use_id: t1, content: '{"jobs":[]}', is_error: false}]}
      json:
        stop_reason: tool_use
        content: [{type: text, text: Done.}, {type: tool_use, id: t2, name: orch_turn, input: {reply: None., ask: "", memory: ""}}]
        usage: {input_tokens: 20, output_tokens: 2}
    - {post: /v1/messages, times: 1, json: {stop_reason: end_turn, content: [{type: thinking}]}}
steps:
  - turn: {say: Any jobs, via: serial, expect: {reply: None.}}
  - http: {get: /api/orch, expect: {json: {usage: {lastIn: 30, lastOut: 3}}}}
  - turn: {say: And now, via: serial, expect: {reply: {contains: no text in the answer}}}
