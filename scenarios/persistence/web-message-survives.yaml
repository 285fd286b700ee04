name: Web messages that wait behind a turn are answered after a power cut, once
steps:
  - turn:
      say: Take your time.
      via: serial
      delay: 20s
      during:
        - {when: provider_asked, http: {post: /api/chat, json: {text: Remember the kiwi}}}
        - when: provider_asked
          at: 1s
          turn:
            via: web
            media: voice
            transcript: And the plum
            llm: {reply: Both noted.}
            expect: {reply: {contains: Both noted.}, prompt: {contains: "user: Remember the kiwi"}}
        - {when: provider_asked, at: 3s, reboot: power}
      expect: {outcome: lost}
  - reboot: power
    expect: {log: {not_contains: resumed}}
  - http: {get: /api/mem/stats, expect: {json: {episodicMsgs: 5}}}
