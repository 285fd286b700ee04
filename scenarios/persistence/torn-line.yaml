name: A fact torn by a power cut does not take the next one with it
steps:
  - mcp: {tool: memory.write, args: {content: The ladder is in the garage}}
  # The fourth write is the new fact's line on the card.
  - power_cut: {at_write: 4}
  - turn:
      say: The saw is in the cellar.
      via: serial
      llm: {reply: Kept., mem_write: [{content: The saw is in the cellar}]}
      expect: {outcome: lost}
  - mcp: {tool: memory.write, args: {content: The drill is in the attic}}
  - reboot: power
  - http:
      get: /api/mem/vector
      expect:
        json:
          entries: [{content: The ladder is in the garage}, {content: The drill is in the attic}]
