name: Without its directory the fact store is gone after a reboot
skip_sweeps: it shows a fault on purpose
device:
  sd: false
  options: {make_parent_dirs: false}
boot:
  expect:
    log: {contains: cannot create /data/vectors.jsonl}
steps:
  - turn: {say: Keep this., llm: {reply: Kept., mem_write: [{content: Rent is due on the 3rd}]}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1, store: ram}}}
  - reboot: soft
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
