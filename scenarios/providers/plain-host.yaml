name: A custom host that refuses schemas gets one in its prompt, and its fenced JSON is read
device:
  provider: custom
  settings: {custModel: plain}
steps:
  - turn:
      say: Hello.
      llm: {reply: Hi., memory: Greeted}
      expect:
        reply: Hi.
        turn: {memory: Greeted}
        prompt: {contains: '"required":["reply","memory","ask"'}
        log: {contains: asking more plainly}
  - http: {get: /api/orch, expect: {json: {usage: {lastIn: 0}}}}
  - turn:
      say: Without a language tag.
      llm_raw: "```\n{\"reply\": \"Fenced.\", \"memory\": \"\", \"ask\": \"\"}\n```\n"
      expect: {reply: Fenced.}
