name: A power cut during a save in place loses every fact
skip_sweeps: it shows a fault on purpose
device:
  options: {atomic_saves: false}
steps:
  - mcp: {tool: memory.write, args: {content: The ladder is in the garage}}
  # By then the save has removed the old file.
  - power_cut: {at_write: 4}
  - turn:
      say: The saw is in the cellar.
      via: serial
      llm: {reply: Kept., mem_write: [{content: The saw is in the cellar}]}
      expect: {outcome: lost}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
