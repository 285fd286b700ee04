name: With its directory made first the fact store survives a reboot
device:
  sd: false
steps:
  - turn: {say: Keep this., llm: {reply: Kept., mem_write: [{content: Rent is due on the 3rd}]}}
  - reboot: soft
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1, store: flash}}}
