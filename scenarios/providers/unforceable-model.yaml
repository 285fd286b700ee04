name: An Anthropic model that refuses a forced tool is asked without it from then on, and may write prose
device:
  provider: anthropic
  settings: {antModel: claude-opus-5-5}
steps:
  - turn:
      say: Hello.
      llm: {reply: Hi.}
      expect: {reply: Hi., request: {not_contains: tool_choice}}
  - turn:
      say: In your own words?
      llm_raw: In my own words.
      expect: {reply: In my own words., log: {not_contains: asking more plainly}}
  - turn:
      say: In a fence?
      llm_raw: "Here you are:\n```json\n{\"reply\": \"Fenced.\", \"memory\": \"\", \"ask\": \"\"}\n```"
      expect: {reply: Fenced.}
  - turn:
      say: Some code?
      llm_raw: "```json\n{\"a\": 1}\n```"
      expect: {reply: "```json\n{\"a\": 1}\n```"}
