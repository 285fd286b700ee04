name: A spoken web message survives one power cut, and is given up after the second
steps:
  - fault: {service: transcriptions, network: stalled}
  - turn:
      via: web
      media: voice
      media_size: 4000
      transcript: Lights on
      during:
        - {at: 5s, reboot: power}
      expect: {outcome: any}
  - wait: 20s
  - http: {get: "/api/mem/episodic?session=web", expect: {json: {messages: [{role: assistant}, {text: Lights on}]}}}
  - {reboot: power, expect: {log: {not_contains: resumed}}}
  - fault: {service: transcriptions, network: stalled, times: 2}
  - http: {post: /api/voice, body: abcd}
  - wait: 5s
  - {reboot: power, expect: {log: {contains: resumed messages=1}}}
  - http: {get: /api/chat, expect: {json: {pending: true}}}
  - wait: 5s
  - {reboot: power, expect: {log: {not_contains: resumed}}}
  - http: {get: /api/chat, expect: {json: {pending: false}}}
