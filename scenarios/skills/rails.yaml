name: Skills are the owner's, four may wait, and only its author deletes one
device: {allow: [guest]}
steps:
  - repeat:
      times: 4
      steps: [{mcp: {tool: skill.save, args: {id: "s{n}", md: Text}}}]
  - mcp: {tool: skill.save, args: {id: s5, md: Text}, expect: {text: {contains: 4 skills already}}}
  - mcp: {tool: skill.save, args: {id: s4, md: Better text}}
  - mcp: {tool: skill.save, args: {id: ../up, md: Text}, expect: {error_type: invalid_arguments}}
  - mcp: {tool: skill.save, args: {id: s4, md: !repeat [x, 8193]}, expect: {error_type: invalid_arguments}}
  - mcp: {tool: skill.save, from: guest, args: {id: s4, md: Text}, expect: {error_type: forbidden}}
  - mcp: {tool: session.spawn, from: guest, args: {task: Go, skill: s1}, expect: {error_type: forbidden}}
  - turn: {say: /skill approve s1, from: guest, expect: {reply: Only the owner may do that.}}
  - turn: {say: /skill deny s1, expect: {reply: Deleted.}}
  - mcp: {tool: skill.delete, args: {id: s2}}
  - http: {post: /api/skills/save, form: {id: mine, md: By hand}}
  - mcp: {tool: skill.delete, args: {id: mine}, expect: {error_type: forbidden}}
  - mcp: {tool: skill.save, args: {id: mine, md: Taken over}, expect: {error_type: forbidden}}
  - http: {get: /api/skills/get?id=mine, expect: {json: {md: By hand, created_by: owner, approved: true}}}
  - http: {post: /api/skills/delete, form: {id: mine}}
  - mcp: {tool: skill.list, expect: {json: {skills: [{id: s3, approved: false}, {id: s4}]}}}
