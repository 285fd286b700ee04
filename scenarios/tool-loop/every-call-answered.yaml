name: Unknown, malformed, forbidden and surplus calls are all answered
matrix: {provider: [openai, custom]}
device:
  settings: {orchLoop: true}
  allow: [guest]
steps:
  - turn:
      say: Try things.
      from: guest
      llm:
        - tools:
            - {name: weather.now}
            - {name: memory.search, args: '{"query": '}
            - {name: memory.search}
            - {name: system.health}
            - &list {name: session.list}
            - *list
            - *list
            - *list
            - *list
        - reply: Tried.
      expect:
        tools: {not_contains: [system_health, skill_save, files_read]}
        tool_results:
          - "Error (unknown_tool): no such tool"
          - "Error (invalid_arguments): the arguments are not a JSON object"
          - "Error (invalid_arguments): query is required"
          - "Error (forbidden): only the owner may do that"
          - &none '{"jobs":[]}'
          - *none
          - *none
          - *none
          - "Error (failed): too many calls at once"
