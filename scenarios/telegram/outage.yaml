name: Polling and sending outlast a Telegram outage
steps:
  - fault: {service: sendMessage, status: 502, times: 3}
  - fault: {service: getUpdates, status: 502, times: 3}
  - turn:
      say: Anyone there?
      llm: {reply: Yes.}
      expect:
        replies: [Yes.]
        calls: 1
        log: {contains: ["send failed: HTTP 502", "poll failed: HTTP 502"]}
