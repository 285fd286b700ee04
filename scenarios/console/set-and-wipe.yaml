name: SET stores a setting, and WIPE leaves the device as new
steps:
  - turn: {say: Keep this., llm: {memory: Notes, mem_write: [{content: A fact}]}}
  - serial: {send: SET sysPrompt QmUg, expect: SET sysPrompt}
  - serial: {send: SET+ sysPrompt a2luZC4=, expect: SET sysPrompt}
  - serial: {send: SET sysPrompt ???, expect: {contains: ERR usage}}
  - serial: {send: SET aNameOverFifteen QQ==, expect: {contains: ERR cannot store}}
  - http: {get: /api/orch, expect: {json: {directive: Be kind., mem: Notes}}}
  - serial: {send: WIPE, expect: {contains: [WIPING, "0 facts, 0 history rows", READY]}}
  - serial: {send: "PROMPT?", expect: {not_contains: [Be kind., Notes], contains: "Telegram: off"}}
