name: The prompt holds five similar exchanges, then the last ten, and none twice
matrix: {sd: [true, false]}
steps:
  - chat: {session: old, say: Trains leave at noon, llm: Unrelated}
  - repeat:
      times: 6
      steps:
        - chat: {session: old, say: The kettle is teal, llm: "Old {n}."}
  - repeat:
      times: 10
      steps:
        - chat: {say: "Filler {n}", llm: "Answer {n}."}
  - chat: {say: The kettle is teal, llm: Recent.}
  - reboot: power
  - chat:
      say: The kettle is teal
      expect:
        prompt:
          matches: '## SIMILAR EARLIER EXCHANGES(\nUser: The kettle is teal\nAssistant: Old \d\.){5}\n\n## RECENT EXCHANGES\nUser: Filler 2\n(.*\n){18}Assistant: Recent\.$'
  - chat: {session: new, say: Trains leave at noon today, expect: {prompt: {contains: Unrelated}}}
  - chat:
      session: newer
      say: Trains are often late in winter
      expect: {prompt: {not_contains: SIMILAR}}
