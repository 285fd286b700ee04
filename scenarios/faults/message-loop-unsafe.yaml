name: With Telegram's offset only in RAM one request to restart loops the device
skip_sweeps: it shows a fault on purpose
requires: [virtual_time]
device:
  options: {telegram_progress: ram}
steps:
  # Each restart comes before the poll that would confirm the message, so it is served again. The
  # loop ends only because the step gives up, and the provider then has no script.
  - turn:
      say: Restart yourself.
      delay: 20s
      llm: {reply: Back soon., device: [{type: reboot}]}
      expect:
        outcome: unanswered
        replies: {length: {min: 5}}
        log: {matches: '(?s)(REBOOTING.*?){5}'}
