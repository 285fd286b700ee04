name: A full scratchpad does not fit an NVS string, and the old one stays
skip_sweeps: it shows a fault on purpose
device:
  options: {scratchpad_type: string}
steps:
  # A small one fits, so ordinary use shows nothing.
  - turn: {say: Plan., llm: {reply: Planned., scratchpad: {active: Old}}, expect: {reply: Planned.}}
  - turn:
      say: Fill your scratchpad.
      llm:
        reply: Full.
        scratchpad:
          active: !repeat [a, 240]
          short: &tier [&goal !repeat [g, 160], *goal, *goal, *goal, *goal, *goal, *goal, *goal]
          mid: *tier
          long: *tier
      expect:
        reply: {contains: could not save}
        log: {contains: cannot store the scratchpad}
  - reboot: power
  - http: {get: /api/mem/scratchpad, expect: {json: {active: Old, short: [], mid: [], long: []}}}
