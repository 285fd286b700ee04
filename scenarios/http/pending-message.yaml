name: The web chat says that a message is pending until its turn has ended
steps:
  - turn:
      say: Take your time.
      via: serial
      delay: 10s
      during:
        - {when: provider_asked, http: {post: /api/chat, json: {text: And mine?}}}
        - {when: provider_asked, at: 2s, http: {get: /api/chat, expect: {json: {reply: "", pending: true}}}}
  - wait: 10s
  - http: {get: /api/chat, expect: {json: {reply: And mine?, pending: false}}}
