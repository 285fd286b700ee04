name: No name leads out of the store, and no guest gets in
device:
  allow: [guest]
  memories: [A secret]
  files: {notes/a.md: Mine}
steps:
  - mcp: {tool: files.read, args: {project: "..", name: vectors.jsonl}, expect: &bad {error_type: invalid_arguments}}
  - mcp: {tool: files.read, args: {project: notes, name: ../../vectors.jsonl}, expect: *bad}
  - mcp: {tool: files.read, args: {project: /mem, name: vectors.jsonl}, expect: *bad}
  - mcp: {tool: artifact.save, args: {project: notes, name: '..\x', text: x}, expect: *bad}
  - mcp: {tool: artifact.save, args: {project: notes, name: a.md., text: x}, expect: *bad}
  - mcp: {tool: artifact.save, args: {project: notes, name: +a.md, text: x}, expect: *bad}
  - mcp: {tool: artifact.save, args: {project: notes, name: .a.md, text: x}, expect: *bad}
  - mcp: {tool: artifact.save, args: {project: notes, name: !repeat [a, 49], text: x}, expect: *bad}
  - mcp: {tool: session.spawn, args: {task: Go, attach: [../vectors.jsonl]}, expect: {error_type: not_found}}
  - mcp: {tool: files.list, args: {project: ".."}, expect: {json: {files: []}}}
  - mcp: {tool: files.list, from: guest, expect: {error_type: forbidden}}
  - mcp: {tool: session.spawn, from: guest, args: {task: Go, attach: [notes/a.md]}, expect: {error_type: forbidden}}
