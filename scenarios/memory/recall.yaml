name: Recall embeds once, and ranks by meaning
steps:
  - turn:
      say: Three things to keep.
      llm:
        mem_write:
          - {content: The car is due for new tyres}
          - {content: Mira is allergic to walnuts}
          - {content: The attic window leaks}
        scratchpad: {active: Cooking, mid: [Invite friends]}
      # An empty store is not searched.
      expect:
        embedded: [The car is due for new tyres, Mira is allergic to walnuts, The attic window leaks]
  - turn:
      say: Can Mira eat walnuts?
      llm: {reply: No.}
      expect:
        embedded: [Cooking Can Mira eat walnuts? Invite friends]
        prompt: {contains: "## RELEVANT MEMORIES\n- [50%] Mira is allergic to walnuts\n"}
  - http: {put: /api/mem/config, form: {retrieval_count: 1}}
  - turn:
      say: Does the attic window still leak?
      llm: {}
      expect: {prompt: {contains: attic window leaks, not_contains: [allergic, tyres]}}
