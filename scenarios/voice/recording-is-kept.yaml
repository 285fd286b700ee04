name: A voice note is kept on the card
steps:
  - turn: {media: voice, transcript: Buy milk, llm: {reply: Ok.}}
  - http: {get: /api/mem/stats, expect: {json: {blobFiles: {min: 1}}}}
  - http:
      get: /api/mem/episodic?text=milk
      expect: {json: {messages: [{text: Buy milk, blob: {matches: '^[0-9a-f]{40}\.ogg$'}}]}}
