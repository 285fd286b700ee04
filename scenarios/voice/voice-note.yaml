name: A voice note becomes a turn, through Mistral unless OpenAI is chosen
limits: {tls_sessions: 2}
steps:
  - turn:
      media: voice
      transcript: Où est ma clé?
      llm: {reply: Sous le pot.}
      expect: {reply: Sous le pot., log: {contains: api.mistral.ai}}
  - mcp: {tool: device.control, args: {action: {type: config, sttProv: openai}}}
  - turn:
      media: voice
      say: Listen to this.
      transcript: Buy oats.
      llm: {reply: Noted.}
      expect:
        input: {contains: "Listen to this.\nBuy oats."}
        prompt: {contains: "user: Où est ma clé?"}
        log: {not_contains: api.mistral.ai}
