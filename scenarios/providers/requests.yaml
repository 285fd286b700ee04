name: Anthropic and custom hosts are asked for the whole turn in their own formats
device: {provider: anthropic}
steps:
  - turn:
      say: Hello.
      expect:
        request:
          max_tokens: 8192
          tool_choice: {type: tool, name: orch_turn}
          tools: [{name: orch_turn, input_schema: {required: {length: 8}}}]
  - http: {post: /api/orch, form: {orchHost: custom}}
  - turn:
      say: Hello again.
      expect:
        request:
          messages: [{role: system}, {role: user}]
          response_format: {type: json_schema, json_schema: {name: orch_turn, strict: true}}
  # The address with its version is the same address.
  - http: {post: /api/orch, form: {custBase: "https://llm.example/v1/"}}
  - turn: {say: Once more., expect: {providers: [custom], outcome: ok}}
