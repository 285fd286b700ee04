name: A streamed answer is forwarded piece by piece and stored whole
matrix: {provider: [openai, anthropic, custom]}
steps:
  - chat:
      say: Greet me
      stream: true
      llm: [Hello, " \"Ada\"\n\n", "☕"]
      expect:
        events: [{text: Hello}, {text: " \"Ada\"\n\n"}, {text: "☕"}, {done: true}]
        request: {stream: true}
  - reboot: power
  - http:
      get: /sessions/default/history
      expect: {json: {episodes: [{ai_response: "Hello \"Ada\"\n\n☕", token_count: {min: 50}}]}}
  - name: The first piece arrives although the provider never sends its last
    chat: {say: Again, stream: true, llm: [One, Two], gap: 2s, ends: stalled, leave_after: 1, expect: {reply: One}}
