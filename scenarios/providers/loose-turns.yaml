name: A custom host's answer is a turn only when it holds one
device: {provider: custom}
steps:
  - turn: {say: a, llm_raw: "Here:\n```json\n{\"reply\":\"Fenced\",\"ask\":\"\",\"memory\":\"\"}\n```\nBye", expect: {reply: Fenced}}
  - turn: {say: b, llm_raw: &code "Try:\n```\n{\"a\": 1}\n```\nThen \"reply\".", expect: {reply: *code}}
  - turn: {say: c, llm_raw: &call "```\nsend(\"reply\")\n```", expect: {reply: *call}}
  - turn: {say: d, llm_raw: "[1] is the source", expect: {reply: "[1] is the source"}}
  - turn: {say: e, llm_raw: '[{"reply": "x"}]', expect: {outcome: bad_turn}}
  - turn: {say: f, llm_raw: " ", expect: {outcome: bad_turn}}
