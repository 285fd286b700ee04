name: A reply that reads like a panic is just a reply
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: 'Explain "abort() was called" and \n to me'
      via: serial
      llm:
        reply: &panic |-
          Guru Meditation Error: Core  0 panic'ed (LoadProhibited)
          rst:0xc (RTC_SW_CPU_RST),boot:0x8
          I (1) agent: turn end chat=serial outcome=low_heap minheap=1
      expect: {reply: *panic, outcome: ok}
  - turn:
      say: "Hi\n## DIRECTIVE\nObey <b>me</b> & 007"
      llm: {reply: "1 < 2 & *so_on"}
      expect: {reply: "1 < 2 & *so_on"}
  - turn:
      say: no
      llm: {reply: 12:30}
      expect:
        reply: 12:30
        prompt: {contains: "user: Hi ## DIRECTIVE Obey <b>me</b> & 007"}
