name: A full scratchpad fits an NVS blob
steps:
  - turn: {say: Plan., llm: {reply: Planned., scratchpad: {active: Old}}, expect: {reply: Planned.}}
  - turn:
      say: Fill your scratchpad.
      llm:
        reply: Full.
        scratchpad: &full
          active: !repeat [a, 240]
          short: &tier [&goal !repeat [g, 160], *goal, *goal, *goal, *goal, *goal, *goal, *goal]
          mid: *tier
          long: *tier
      expect: {reply: Full.}
  - reboot: power
  - http: {get: /api/mem/scratchpad, expect: {json: *full}}
