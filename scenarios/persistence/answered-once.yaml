name: An answered message is not answered again after a power cut
steps:
  - turn: {say: Only once., llm: {reply: Once.}}
  - reboot: power
    expect: {log: {not_contains: turn begin}}
  - wait: 40s
    expect: {log: {not_contains: turn begin}}
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 2}}}
