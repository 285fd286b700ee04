name: On a low heap the turn is a single call
device:
  free_heap: 55500
  settings: {orchLoop: true}
steps:
  - turn:
      say: Hello.
      llm: {reply: Hi.}
      expect:
        reply: Hi.
        tools: []
        request: {text: {format: {name: orch_turn}}}
        log: {contains: "single call: low heap"}
