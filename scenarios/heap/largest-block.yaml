name: Turns and web requests leave a large block free throughout
requires: [exact_heap]
limits:
  largest_block: 52 KB
steps:
  - turn:
      say: Remember the milk.
      delay: 5s
      llm: {mem_write: [{content: Buy milk}]}
      during:
        - {at: 3s, http: {get: /api/mem/stats}}
  - turn: {say: What should I buy?, via: web, llm: {reply: Milk.}, expect: {reply: Milk.}}
