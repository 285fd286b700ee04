name: The chat service answers, creates its session, and keeps conversation out of the facts
matrix: {provider: [openai, anthropic, custom]}
# The default model takes no temperature.
device: {settings: {oaiModel: gpt-4.1}}
steps:
  - http: {get: /health, expect: {json: {status: healthy, inferenceService: {contains: "https://"}}}}
  - http: {get: /sessions/a b/history, expect: {status: 404}}
  - chat:
      session: a b
      say: Hello, my name is Ada.
      llm: Hello Ada!
      temperature: 0.7
      expect:
        json: {sessionId: a b, response: Hello Ada!, model: {matches: .}, tokenCount: {min: 1}}
        input: Hello, my name is Ada.
        request: {temperature: 0.7}
        prompt: {not_contains: EXCHANGES}
  - reboot: power
  - chat:
      session: a b
      say: Who am I?
      temperature: 2
      expect:
        prompt: {contains: "## RECENT EXCHANGES\nUser: Hello, my name is Ada.\nAssistant: Hello Ada!"}
  - chat: {session: other, say: Good evening, expect: {prompt: {not_contains: Ada}}}
  - http:
      get: /sessions/other/history
      expect:
        json:
          sessionId: other
          episodes:
            - id: 3
              session_id: 2
              user_message: Good evening
              ai_response: Good evening
              token_count: {min: 1}
              created_at: {min: 1700000000}
              metadata: null
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
  - turn: {say: "Hello, my name is?", expect: {prompt: {not_contains: Ada}}}
