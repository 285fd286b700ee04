name: Telegram, recall and the provider never need more than two TLS sessions
limits:
  tls_sessions: 2
steps:
  - mcp: {tool: memory.write, args: {content: The wine is in the cellar}}
  - turn:
      say: Where is the wine?
      delay: 10s
      llm: {reply: In the cellar.}
      during:
        - {when: provider_asked, mcp: {tool: memory.search, args: {query: wine}}}
      expect: {reply: In the cellar.}
