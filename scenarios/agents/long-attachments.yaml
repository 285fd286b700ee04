name: A brief holds the first 16 KiB of an attachment, and says when there was more
device:
  files: {p/whole.txt: !repeat [a, 16384], p/long.txt: !repeat [b, 16385]}
steps:
  - agent:
      expect: {brief: {matches: '\[DOCUMENT p/whole.txt\]\na{16384}\n\n\[DOCUMENT p/long.txt\]\nb{16384}\n\(cut\)$'}}
  - mcp: {tool: session.spawn, args: {task: Read, attach: [p/whole.txt, p/long.txt]}}
  - synthesis: {llm: {}}
