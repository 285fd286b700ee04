name: A chat's messages on the card and on flash count as one session, in order
steps:
  - turn: {say: one, via: serial}
  - card: remove
  - turn: {say: two, via: serial}
  - mcp: {tool: system.health, expect: {json: {components: {contains: {key: sd, state: degraded, detail: removed; writing to flash}}}}}
  - serial: {send: STATUS, expect: {contains: sdlost=1}}
  - card: insert
  - http: {get: /api/sessions, expect: {json: {sessions: [{id: serial, messages: 4}]}}}
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 4}}}
  - http: {get: "/api/mem/episodic?kind=message", expect: {json: {messages: [{id: 4}, {id: 3}, {id: 2}, {id: 1}]}}}
  - turn: {say: three, via: serial, expect: {prompt: {contains: "user: one\nassistant: one\nuser: two\nassistant: two"}}}
  - card: remove
  - turn: {say: four, via: serial}
  - card: insert
  - turn: {say: five, via: serial}
  - reboot: power
  - http: {get: /api/sessions, expect: {json: {sessions: [{id: serial, messages: 10}]}}}
