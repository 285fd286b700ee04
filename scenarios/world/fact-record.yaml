name: A fact has its defaults, and each ttl its hours
steps:
  - turn:
      say: Keep these.
      llm:
        mem_write:
          - {content: Alder}
          - {content: Birch, ttl: session}
          - {content: Cedar, ttl: days}
          - {content: Damson, ttl: weeks}
          - {content: Elm, ttl: months}
          - {content: Fir, ttl: permanent}
  - http:
      get: /api/mem/vector
      expect:
        json:
          entries:
            - id: m1
              content: Alder
              importance: 0.5
              ttlHours: 720
              tsHours: 492345
              source: turn
              permanent: false
              creator: false
            - {ttlHours: 12}
            - {ttlHours: 96}
            - {ttlHours: 504}
            - {ttlHours: 2160}
            - {ttlHours: -1, permanent: false}
