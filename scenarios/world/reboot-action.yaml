name: A turn that asks for a restart is answered first, and only once
steps:
  - turn:
      say: Restart yourself.
      llm: {reply: Back soon., device: [{type: reboot}]}
      expect: {replies: [Back soon.], calls: 1, log: {matches: '(?s)Back soon.*REBOOTING.*READY'}}
  - wait: 40s
    expect: {log: {not_contains: REBOOTING}}
