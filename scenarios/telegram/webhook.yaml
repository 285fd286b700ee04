name: A webhook is named, once, as the cause of a conflict
steps:
  - telegram: webhook
  - wait: 40s
    expect: {sent: [{text: {contains: has a webhook}}]}
  - telegram: no_webhook
  - turn: {say: Back?, llm: {reply: Back.}, expect: {reply: Back.}}
