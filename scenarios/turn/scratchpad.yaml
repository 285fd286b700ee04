name: A returned tier replaces that tier, and null keeps the rest
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: Plan my week.
      llm:
        scratchpad: {active: "Planning\nthe week", short: [Call Ana], mid: [Fix the bike]}
  - turn:
      say: Ana is done.
      llm: {scratchpad: {short: [], long: [Learn Welsh]}}
      expect:
        prompt: {contains: [Planning the week, Call Ana, Fix the bike]}
  - http:
      get: /api/mem/scratchpad
      expect:
        json: {active: Planning the week, short: [], mid: [Fix the bike], long: [Learn Welsh]}
  - turn: {say: Rest now., llm: {scratchpad: {active: ""}}}
  - http: {get: /api/mem/scratchpad, expect: {json: {active: "", mid: [Fix the bike]}}}
