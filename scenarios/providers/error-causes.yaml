name: The owner is told a provider's cause without any key, and to try again only if that can help
device: {allow: [guest]}
steps:
  - fault:
      service: provider
      status: 401
      message: "Incorrect key: (sk-stand-in-0123456789abcdef).\nNot sk-other, ab***yz or a1b2c3d4e5f6a7b8c9d0e1f2."
      times: 2
  - turn:
      say: Hello.
      expect:
        outcome: provider_failed
        reply: "I could not get an answer from the model, and asking again will not help. Cause: HTTP 401: Incorrect key: [key] Not [key] [key] or [key]"
        log: {not_contains: "0123456789abcdef"}
  - turn: {from: guest, say: Hello., expect: {outcome: provider_failed, reply: {matches: "Cause: HTTP 401$"}}}
  - fault: {service: provider, status: 429, code: insufficient_quota, message: You have no credit.}
  - turn: {say: Hello., expect: {outcome: provider_failed, calls: 1, reply: {contains: [will not help, no credit]}}}
  - fault: {service: provider, status: 429, message: Slow down., times: 2}
  - turn: {say: Hello., expect: {outcome: provider_failed, calls: 2, reply: {contains: [Please try again, Slow down.]}}}
