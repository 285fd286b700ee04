name: With ttsOn a Telegram reply is also spoken, in either provider's format
limits: {tls_sessions: 2}
steps:
  - turn:
      say: Speak from now on.
      llm: {reply: Très bien., device: [{type: config, ttsOn: true}]}
      expect:
        sent: [{kind: text}, {kind: audio, name: reply.mp3, text: Très bien.}]
        log: {contains: api.mistral.ai}
  - fault: {service: speech, network: dripping}
  - turn: {say: Slowly., llm: {reply: Bit by bit.}, expect: {sent: [{}, {text: Bit by bit.}]}}
  - turn:
      say: As WAV.
      speech: {format: wav}
      llm: {reply: Wavy.}
      expect: {sent: [{}, {kind: document, name: reply.wav, text: Wavy.}]}
  - mcp: {tool: device.control, args: {action: {type: config, ttsProv: openai}}}
  - turn:
      say: Whisper something else.
      llm: {reply: Written., device: [{type: tts, text: Spoken.}]}
      expect: {sent: [{text: Written.}, {kind: voice, text: Spoken.}], log: {not_contains: mistral}}
  - turn: {say: On the console., via: serial, llm: {reply: Silent.}}
  - {wait: 5s, expect: {sent: []}}
  - fault: {service: speech, network: cut_short}
  - turn: {say: Broken., llm: {reply: Only text.}, expect: {sent: [{text: Only text.}]}}
