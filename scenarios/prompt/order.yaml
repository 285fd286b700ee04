name: The prompt's sections come in a fixed order
steps:
  - http: {post: /api/orch, json: {sysPrompt: Answer in haiku.}}
  - turn:
      say: I keep bees.
      llm:
        reply: Noted.
        memory: About bees
        mem_write: [{content: The owner keeps bees, importance: 0.8}]
        scratchpad: {active: Learning about bees}
  - turn:
      say: Any tips?
      llm: {}
      expect:
        prompt:
          matches: "(?s)^## RULES.*You are Nimbus.*## DIRECTIVE.*Answer in haiku.*\
            \\[RUNNING MEMORY\\].*## CAPABILITIES.*- memory.write: .*## RUNNING SESSIONS.*\
            ## SCRATCHPAD.*## RELEVANT MEMORIES\n- \\[80%\\] The owner keeps bees\n.*\
            ## HOW YOUR MEMORY WORKS.*## RECENT CONVERSATION\nuser: I keep bees.\nassistant: Noted.$"
  - serial: {send: "PROMPT?", expect: {contains: [PROMPT BEGIN len=, keeps bees, PROMPT END]}}
