name: A custom host gets each round of tool calls back, and its finish reasons are heeded
device: {provider: custom, settings: {orchLoop: true}}
services:
  llm.home.example:
    - post: /api/chat/completions
      times: 1
      request: {tool_choice: required, tools: {contains: {type: function, function: {name: orch_turn}}}}
      json:
        choices:
          - finish_reason: tool_calls
            message:
              content: Let me look.
              tool_calls: [{id: c1, function: {name: session_list, arguments: ""}}, {id: c2, function: {name: skill_get, arguments: "[]"}}]
    - post: /api/chat/completions
      times: 1
      request:
        messages:
          - {role: system}
          - {role: user}
          - {role: assistant, content: null, tool_calls: [{id: c1, type: function, function: {name: session_list}}, {id: c2, function: {arguments: "[]"}}]}
          - {role: tool, tool_call_id: c1, content: '{"jobs":[]}'}
          - {role: tool, tool_call_id: c2, content: "Error (invalid_arguments): the arguments are not a JSON object"}
      json: {choices: [{message: {content: None.}}], usage: {prompt_tokens: 5, completion_tokens: 6}}
    - {post: /api/chat/completions, times: 1, json: {choices: [{finish_reason: content_filter, message: {content: x}}]}}
    - {post: /api/chat/completions, times: 1, json: {choices: [{finish_reason: stop, message: {content: null}}]}}
steps:
  - http: {post: /api/orch, json: {custBase: "https://llm.home.example/api/", clr_custDial: true}}
  - turn: {say: a, via: serial, expect: {reply: None.}}
  - http: {get: /api/orch, expect: {json: {usage: {lastIn: 5, lastOut: 6, lastHost: custom}}}}
  - turn: {say: b, via: serial, expect: {reply: {contains: the model refused}}}
  - turn: {say: c, via: serial, expect: {reply: {contains: no text in the answer}}}
