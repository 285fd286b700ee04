name: A skill can be read at every moment while it is replaced
requires: [virtual_time]
device: {settings: {orchLoop: true}}
steps:
  - mcp: {tool: skill.save, args: {id: brew, md: Boil the water.}}
  - turn:
      say: Improve it.
      llm:
        - tools: [{name: skill.save, args: {id: brew, md: Warm the water.}}]
        - reply: Saved.
      during:
        - when: provider_asked
          repeat:
            times: 40
            steps:
              - http: {get: "/api/skills/get?id=brew", expect: {json: {md: {contains: the water}}}}
