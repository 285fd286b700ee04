name: The owner lists, reads, approves and denies skills with /skill
device: {allow: [Ada]}
steps:
  - mcp: {tool: skill.save, args: {id: tea, md: Boil water.}, expect: {text: Saved. It is inert until the owner approves it.}}
  - http: {post: /api/skills/save, json: {id: own, md: !repeat [a, 8192]}, expect: {json: {ok: true}}}
  - mcp: {tool: skill.get, args: {id: tea}, expect: {error_type: forbidden, text: it awaits approval}}
  - mcp: {tool: skill.save, args: {id: own, md: x}, expect: {error_type: forbidden, text: only its author may change that skill}}
  - mcp: {tool: skill.delete, args: {id: own}, expect: {error_type: forbidden, text: only its author may change that skill}}
  - turn: {say: /skill, expect: {reply: {matches: '\n- own\n- tea \(awaits approval\)$'}}}
  - turn: {say: " /SKILL  Show  tea ", via: web, expect: {reply: Boil water.}}
  - turn: {say: /skill show none, expect: {reply: no such skill}}
  - turn: {say: /skill approve tea, from: Ada, expect: {reply: {contains: owner}}}
  - turn: {say: /skills, llm: {reply: Not a command.}, expect: {reply: Not a command.}}
  - http:
      post: /api/skills/approve
      json: {id: tea, md: Boil milk.}
      expect: {status: 409, json: {error: the skill has changed; read it again}}
  - http: {post: /api/skills/approve, json: {id: tea, md: Boil water.}, expect: {json: {ok: true, msg: Approved.}}}
  - reboot: power
  - http:
      get: /api/skills/list
      expect:
        json: {skills: [{id: own, created_by: owner, approved: true}, {id: tea, created_by: agent, approved: true}]}
  - http: {get: "/api/skills/get?id=tea", expect: {json: {md: Boil water., id: tea, created_by: agent, approved: true}}}
  - turn: {say: /skill deny tea, expect: {reply: Deleted.}}
  - http: {post: /api/skills/delete, json: {id: own, md: other}, expect: {json: {ok: true, msg: Deleted.}}}
  - mcp: {tool: skill.list, expect: {json: {skills: []}}}
