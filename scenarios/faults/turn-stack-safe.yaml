name: The default stack holds the same turn
requires: [cpp]
steps:
  - wait: 40s
  - turn:
      say: Hello?
      via: serial
      expect: {outcome: ok}
