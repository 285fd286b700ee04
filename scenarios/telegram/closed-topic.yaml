name: A reply that its topic refuses goes to the group itself
device: {allow: [-100]}
steps:
  - fault: {service: sendMessage, status: 400}
  - turn: {say: Hello, group: -100, from: Ada, topic: 7, llm: {reply: Hi}, expect: {outcome: ok}}
    expect: {sent: [{equals: {to: -100, kind: text, text: Hi}}]}
