name: A reply that Telegram turns away or never confirms is sent again
steps:
  - fault: {service: sendMessage, network: rate_limited}
  - turn: {say: One, llm: {reply: First.}, expect: {replies: [First.]}}
  # Telegram has no way to ask whether a message arrived, so it may arrive twice.
  - fault: {service: sendMessage, network: answer_lost}
  - turn: {say: Two, llm: {reply: Second.}, expect: {replies: [Second., Second.], calls: 1}}
