name: Deleting a skill that is not there leaves the same audit row on every target
steps:
  - mcp: {tool: skill.delete, args: {id: nothing}, expect: {error_type: not_found}}
  - http: {get: /api/mem/episodic, expect: {json: {messages: [{tags: {contains: not_found}}]}}}
