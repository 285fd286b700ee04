name: A device that cannot join its network starts all the same
steps:
  - wifi: wrong_password
  - serial: {send: WIFI Home|wrong, expect: {contains: WIFI_DISCONNECTED reason=15}}
  - wifi: no_network
  - reboot: power
    expect: {log: {contains: [WIFI_DISCONNECTED reason=201, READY mode=1 ip=0.0.0.0]}}
  - wifi: up
  - turn: {say: Back?, llm: {reply: Back.}, expect: {reply: Back.}}
