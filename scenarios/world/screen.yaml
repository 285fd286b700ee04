name: The agent can put a text on the screen
steps:
  - http: {get: /api/mem/working, expect: {json: {preview: true}}}
  - turn: {say: Show the time., llm: {reply: Shown., device: [{type: screen, text: "09:00"}]}}
  - http: {get: /api/mem/working, expect: {json: {preview: false}}}
  - http: {get: /api/state, expect: {json: {device: {screen: "09:00"}}}}
  - serial: {send: STATUS, expect: {contains: scr=text}}
