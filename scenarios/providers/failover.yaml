name: A provider that fails is tried once more, and then the next takes the turn
device:
  provider: [anthropic, custom, openai]
limits: {tls_sessions: 2}
steps:
  - turn: {say: One., llm: {reply: First.}, expect: {providers: [anthropic]}}
  - fault: {service: messages, status: 529, times: 2}
  - turn:
      say: Two.
      llm: {reply: Second.}
      expect:
        reply: Second.
        providers: [anthropic, anthropic, custom]
        log: {contains: "anthropic: HTTP 529, failing over to custom"}
  - http: {get: /api/orch, expect: {json: {orchHost: anthropic, usage: {lastHost: custom}}}}
  # A wrong key will not get better, so it is not tried again.
  - fault: {service: messages, status: 401}
  - route: {custom: refused}
  - turn: {say: Three., llm: {reply: Third.}, expect: {reply: Third., providers: [anthropic, openai]}}
  - route: {anthropic: refused, openai: bad_certificate}
  - turn: {say: Four., expect: {outcome: provider_failed, reply: {contains: TLS failed}}}
