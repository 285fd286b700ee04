name: Messages from two times without the card reach it once each, in order
steps:
  - turn: {say: One, llm: {}}
  - card: remove
  - turn: {say: Two, llm: {}}
  - card: insert
  - turn: {say: Three, llm: {}}
  - card: remove
  - turn: {say: Four, llm: {}}
  - card: insert
  - turn: {say: Five, llm: {}}
  - http: &all
      get: /api/mem/episodic?kind=message
      expect: {json: {messages: [{text: Five}, {text: Four}, {text: Three}, {text: Two}, {text: One}]}}
  - reboot: power
  - http: *all
