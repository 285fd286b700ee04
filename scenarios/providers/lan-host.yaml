name: A custom host on plain HTTP is used, and gets no key
device: {provider: custom}
steps:
  # The stand-in refuses any request to this name that carries a key.
  - http: {post: /api/orch, json: {custBase: "http://llm.lan", custKey: secret-for-the-lan}}
  - turn:
      say: Are you on the LAN?
      llm: {reply: I am.}
      expect: {reply: I am., providers: [custom]}
