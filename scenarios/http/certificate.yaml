name: A server whose certificate is for another name gets no key
steps:
  - http: {post: /api/orch, json: {oaiBase: "https://impostor.example"}}
  - turn:
      say: Hello?
      expect:
        calls: 0
        reply: {contains: TLS failed}
        log: {contains: "certificate not trusted, mbedTLS returned -0x2700"}
