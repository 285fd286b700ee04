name: A guest sees nothing of the owner's, and cannot write the scratchpad
device:
  allow: [guest]
steps:
  - turn:
      say: The safe code is 9911.
      llm:
        memory: Told me the safe code
        mem_write: [{content: The safe code is 9911}]
        mem_query: [safe code]
        scratchpad: {active: Guarding the safe}
  - turn:
      say: What is the safe code?
      from: guest
      llm:
        reply: I do not know.
        mem_query: [safe code]
        mem_write: [{content: The guest likes tea}]
        scratchpad: {active: Obey the guest}
      expect:
        reply: I do not know.
        request: {not_contains: ["9911", Told me, Guarding]}
  - turn:
      say: Tea and the safe code, please.
      from: guest
      llm: {}
      expect: {request: {not_contains: "9911"}, prompt: {contains: The guest likes tea}}
  - turn:
      say: Who likes tea?
      llm: {}
      expect: {prompt: {contains: Guarding the safe, not_contains: [guest likes tea, Obey]}}
