name: A requested restart waits for the writes and messages that are queued behind its turn
steps:
  - turn:
      say: Restart yourself.
      llm: {reply: Back soon., device: [{type: reboot}]}
      delay: 8s
      during:
        - when: provider_asked
          turn: {say: Before you go., via: serial, llm: {reply: Yes?}, expect: {reply: Yes?}}
        - {when: provider_asked, at: 1s, http: {post: /api/orch, form: {sysPrompt: Be kind.}}}
  - wait: 10s
    expect: {log: {matches: '(?s)REBOOTING.*READY'}}
  - http: {get: /api/orch, expect: {text: {contains: Be kind.}}}
