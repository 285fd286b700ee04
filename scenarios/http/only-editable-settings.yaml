name: A change of settings leaves out the names that the owner may not edit
steps:
  - http: {post: /api/orch, json: {sysPrompt: Be brief., nextFact: "900"}, expect: {json: {equals: {ok: true}}}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal}, expect: {text: Stored as m1}}
  - http: {get: /api/orch, expect: {json: {directive: Be brief.}}}
