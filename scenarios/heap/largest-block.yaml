name: Turns and web requests leave a large block free throughout
limits:
  largest_block: 52 KB
steps:
  - turn:
      say: Remember the milk.
      delay: 5s
      llm: {mem_write: [{content: Buy milk}]}
      during:
        - {when: provider_asked, http: {get: /api/mem/stats}}
  - turn: {say: What should I buy?, via: web, llm: {reply: Milk.}, expect: {reply: Milk.}}
