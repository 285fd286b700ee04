name: A synthesis that was in flight at two resets is not tried again
# The step waits for three quarters of an hour before it gives up.
requires: [virtual_time]
steps:
  - turn: {say: Go., llm: {session_ops: [{op: spawn, task: Dig}]}}
  - synthesis:
      delay: 30s
      llm: {reply: Never delivered.}
      during:
        - {when: provider_asked, reboot: power}
        - {when: {provider_asked: 2}, reboot: power}
      expect: {outcome: unanswered}
  - {wait: 1m, expect: {sent: [], log: {not_contains: turn begin}}}
