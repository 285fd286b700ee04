name: With Telegram's offset in NVS the same request restarts the device once
steps:
  - turn:
      say: Restart yourself.
      delay: 20s
      llm: {reply: Back soon., device: [{type: reboot}]}
      expect:
        outcome: ok
        replies: [Back soon.]
        log: {contains: REBOOTING}
