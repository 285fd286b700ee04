name: Without a card, a search reaches the last 500 messages and no further
device:
  sd: false
  history: {days: 5, messages_per_day: 100}
steps:
  - turn: {say: One more., llm: {reply: And another.}}
  - http: {get: /api/mem/episodic?text=%232., expect: {json: {total: 0, olderExists: false}}}
  - http: {get: /api/mem/episodic?text=%233., expect: {json: {total: 1}}}
