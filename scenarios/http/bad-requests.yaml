name: A bad request is refused with its cause, and changes nothing
requires: [provisioning]
steps:
  - http:
      post: /api/orch
      json: {sysPrompt: Changed., tgAllow: everyone}
      expect: {status: 400, json: {error: {contains: tgAllow must be chat ids}}}
  - http:
      post: /api/orch
      json: {oaiKey: "key\r\nX-Evil: 1"}
      expect: {status: 400, json: {error: {contains: oaiKey}}}
  - http: {post: /api/orch, form: {colour: red, webTok: mine}, expect: {status: 400}}
  - http: {post: /api/orch, json: {clr_oaiKey: false}, expect: {status: 400}}
  - http: {post: /api/orch, body: '{"sysPrompt": ', expect: {status: 400}}
  - http: {post: /api/chat, form: {text: "  "}, expect: {status: 400}}
  - http: {post: /api/chat, body: !repeat [x, 131073], expect: {status: 413}}
  - http:
      get: /api/orch
      expect: {json: {directive: {not_contains: Changed.}}, text: {not_contains: stand-in}}
