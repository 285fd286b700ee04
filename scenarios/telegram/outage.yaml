name: Polling and sending outlast a Telegram outage
steps:
  - fault: {service: sendMessage, status: 502, times: 8}
  - fault: {service: getUpdates, status: 502, times: 3}
  - turn:
      say: Anyone there?
      llm: {reply: Yes.}
      expect:
        replies: [Yes.]
        calls: 1
        log: {contains: ["send failed: HTTP 502", "poll failed: HTTP 502"]}
  # A chat that refuses the reply for good must not hold up the next message.
  - fault: {service: sendMessage, status: 403}
  - turn: {say: Blocked., llm: {reply: Lost.}, expect: {reply: null, log: {contains: reply refused}}}
  - turn: {say: Unblocked., llm: {reply: Back.}, expect: {reply: Back.}}
