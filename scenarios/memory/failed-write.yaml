name: A fact that could not be stored is not passed off as stored
steps:
  - fault: {service: embeddings, status: 500}
  - turn:
      say: My locker is number 12.
      llm: {reply: Saved., mem_write: [{content: The locker is number 12}]}
      expect: {reply: {matches: "^Saved.\n\nWarning: I could not save"}}
  - turn:
      say: Did that work?
      llm: {}
      expect: {input: {contains: 'mem_write "The locker is number 12" failed'}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0}}}
