name: A new bot is heard although its updates have lower ids
steps:
  - turn: {say: Old bot., llm: {reply: One.}, expect: {reply: One.}}
  - telegram: new_token
  - reboot: power
  - turn: {say: New bot., llm: {reply: Two.}, expect: {reply: Two.}}
  - telegram: new_token
  - turn: {say: Newer bot., llm: {reply: Three.}, expect: {reply: Three.}}
