name: Without a card, facts under 0.05 or past their ttl are deleted, unless they are protected
device:
  sd: false
  memories:
    - {content: At the threshold, importance: 0.05}
    - {content: Under the threshold, importance: 0.049}
    - {content: Nearly old, age: 718h}
    - {content: Old, age: 721h}
    - {content: Old but permanent, age: 9000h, importance: 0.01, permanent: true}
    - {content: Old but from the owner, age: 9000h, importance: 0.02, creator: true}
steps:
  - clock: +1h
  - http:
      get: /api/mem/vector
      expect:
        json:
          entries:
            - {content: Nearly old}
            - {content: At the threshold}
            - {content: Old but from the owner}
            - {content: Old but permanent}
  - mcp: {tool: memory.archive, args: {action: list}, expect: {text: unknown tool}}
  - turn: {say: Hello., llm: {}, expect: {prompt: {not_contains: memory.archive}}}
  - http: {get: /api/mem/archive, expect: {status: 404}}
