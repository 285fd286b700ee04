name: A message that was in flight at a power cut is tried once more
steps:
  - turn:
      say: My dentist is Dr Okafor.
      delay: 10s
      llm: {reply: Noted., mem_write: [{content: The dentist is Dr Okafor}]}
      during:
        - {when: provider_asked, reboot: power}
      expect: {replies: [Noted.], calls: 2}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 1, episodicMsgs: 2}}}
