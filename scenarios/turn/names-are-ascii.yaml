name: A theme, a voice and the device's name are kept only when they are printable ASCII
steps:
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", device: [{type: config, theme: " ~", ttsVoice: "a\tb", devName: "é"}]}
      expect: {json: {turn: {device: {equals: [{type: config, theme: " ~"}]}}}}
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", device: [{type: config, theme: "a\x7F", devName: Desk}]}
      expect: {json: {turn: {device: {equals: [{type: config, devName: Desk}]}}}}
