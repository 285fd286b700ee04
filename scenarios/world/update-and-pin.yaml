name: A fact can be corrected, pinned and deleted, but never by a guess
steps:
  - mcp: {tool: memory.write, args: {content: The meeting is on Monday, importance: 0.7}}
  - mcp: {tool: memory.write, args: {content: The market is on Monday}}
  - mcp: {tool: memory.update, args: {old: on Monday, content: x}, expect: {error_type: not_found}}
  - mcp:
      tool: memory.update
      args: {old: meeting, content: The meeting is on Thursday}
      expect: {text: Updated m1}
  - mcp: {tool: memory.pin, args: {action: pin, content: Thursday}, expect: {text: Pinned m1}}
  - mcp: {tool: memory.pin, args: {action: delete, id: m2}, expect: {text: Deleted m2}}
  - reboot: soft
  - clock: +60d
  - mcp:
      tool: memory.search
      args: {query: Thursday}
      expect: {text: "- [70%] The meeting is on Thursday (m1)"}
  - mcp: {tool: memory.pin, args: {action: unpin, id: m1}}
  - clock: +2h
  - http: {get: /api/mem/vector, expect: {json: {entries: [{id: m1, permanent: false}]}}}
  - mcp: {tool: memory.write, args: {content: No id is used twice}, expect: {text: Stored as m3}}
