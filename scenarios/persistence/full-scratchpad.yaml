name: A full scratchpad, too big for an NVS string, survives a power cut
steps:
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
