name: With the card full or out, each tool that needs it says that nothing was stored
device: {files: {p/a.txt: Kept}}
steps:
  - mcp: {tool: skill.save, args: {id: tea, md: Boil water.}}
  - chat: {say: one, session: s}
  - card: fill
  - mcp:
      tool: artifact.save
      args: {project: p, name: a.txt, text: !repeat [x, 40000]}
      expect: {error_type: failed, text: it could not be stored}
  - http: {post: /api/skills/approve, json: {id: tea}, expect: {status: 502, json: {error: it could not be stored}}}
  - http: {post: /api/skills/save, json: {id: new, md: x}, expect: {status: 507, json: {error: it could not be stored}}}
  - mcp: {tool: skill.save, args: {id: other, md: x}, expect: {error_type: failed, text: it could not be stored}}
  - chat: {say: two, session: s, expect: {json: {stored: false}}}
  - chat: {say: three, session: new, stream: true, llm: [Hi], expect: {events: [{text: Hi}, {done: true, stored: false}]}}
  - card: free
  - card: remove
  - http: {post: /api/skills/delete, json: {id: tea}, expect: {status: 502, json: {error: it could not be stored}}}
  - mcp: {tool: memory.write, args: {content: on flash for now}, expect: {text: Stored as m1}}
  - http: {get: /api/mem/stats, expect: {json: {store: flash, sdPresent: false, sdLost: true, vectors: 1}}}
  - card: insert
  - mcp: {tool: system.health, expect: {json: {components: {contains: {key: sd, detail: not taking writes; writing to flash}}}}}
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {store: flash, sdPresent: true, vectors: 1}}}
  - mcp: {tool: memory.write, args: {content: back at home}, expect: {text: Stored as m2}}
  - http: {get: /api/mem/stats, expect: {json: {store: sd, vectors: 2}}}
  - mcp: {tool: files.read, args: {project: p, name: a.txt}, expect: {json: {text: Kept}}}
  - http: {get: /api/skills/list, expect: {json: {skills: [{id: tea, created_by: agent, approved: false}]}}}
  - http: {get: /sessions/s/history, expect: {json: {episodes: [{user_message: one}]}}}
