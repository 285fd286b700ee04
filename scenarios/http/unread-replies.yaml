name: Web replies that nobody has read yet are kept together
requires: [provisioning]
steps:
  - http: {post: /api/chat, form: {text: one}}
  - http: {post: /api/chat, form: {text: two}}
  - wait: 30s
  - http: {get: /api/chat, expect: {json: {reply: "one\n\ntwo", pending: false}}}
