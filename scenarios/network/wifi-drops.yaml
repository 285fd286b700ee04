name: Wi-Fi drops during a turn, and the reply waits for it
steps:
  - turn:
      say: Are you there?
      delay: 2s
      llm: {reply: Here.}
      during:
        - {when: provider_asked, wifi: drop, expect: {log: {contains: WIFI_DISCONNECTED reason=200}}}
        - {at: 20s, serial: {send: STATUS, expect: {contains: [wifi=down ip=0.0.0.0, rssi=0]}}}
        - {at: 30s, wifi: up, expect: {log: {contains: WIFI_GOT_IP}}}
      expect: {outcome: provider_failed, reply: {contains: Please try again}}
  - turn: {say: And now?, llm: {reply: Here.}, expect: {reply: Here.}}
