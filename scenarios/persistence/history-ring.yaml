name: Without a card, the last 500 messages are kept
requires: [virtual_time]
device:
  sd: false
limits:
  heap_floor: 52000
steps:
  - repeat:
      times: 305
      steps:
        - turn: {say: "Message {n}", via: serial, llm: {reply: "Reply {n}"}}
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 500}}}
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 500}}}
  - turn: {say: And?, via: serial, llm: {}, expect: {prompt: {contains: Reply 305}}}
