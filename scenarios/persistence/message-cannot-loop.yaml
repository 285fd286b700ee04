name: A message that was in flight at two resets is skipped with a notice
steps:
  - turn:
      say: This one is cursed.
      delay: 30s
      llm: {reply: Never delivered.}
      during:
        - {when: provider_asked, reboot: power}
        - {when: {provider_asked: 2}, reboot: power}
      expect: {outcome: skipped, calls: 2, reply: {contains: I have skipped it}}
  - turn: {say: This one is fine., llm: {reply: Good.}, expect: {reply: Good.}}
