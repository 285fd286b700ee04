name: orchHost goes first, a provider without a key is passed over, and models are settings
device:
  provider: [openai, custom]
  settings: {orchHost: anthropic, antModel: claude-haiku-4-5, oaiModel: gpt-5}
steps:
  - turn: {say: One., expect: {providers: [anthropic], request: {model: claude-haiku-4-5}}}
  - http: {post: /api/orch, form: {clr_antKey: 1}}
  - turn: {say: Two., expect: {providers: [openai], request: {model: gpt-5}}}
  - http: {post: /api/orch, form: {provPrio: "custom, gemini"}, expect: {status: 400}}
  - http: {post: /api/orch, form: {provPrio: custom, custModel: other}}
  - turn: {say: Three., expect: {providers: [custom], request: {model: other}}}
  - http: {post: /api/orch, form: {clr_custModel: 1}}
  - turn: {say: Four., expect: {outcome: no_key}}
