name: What one model refused is not held against the next, and only a refused temperature is left out
device: {settings: {oaiModel: gpt-4.1}}
steps:
  - fault: {service: responses, status: 400, message: The temperature is not supported}
  - chat: {say: one, temperature: 0.2, llm: One., expect: {request: {not_contains: temperature}}}
  - chat: {say: two, temperature: 0.2, llm: Two., expect: {calls: 1, request: {not_contains: temperature}}}
  - chat: {say: three, model: gpt-4.1-mini, temperature: 0.2, llm: Three., expect: {request: {temperature: 0.2}}}
  - fault: {service: responses, status: 400, message: The input is too long}
  - chat:
      say: four
      model: gpt-4.1-mini
      temperature: 0.2
      expect: {status: 502, json: {error: {contains: too long}}, log: {not_contains: without a temperature}}
  - name: None was sent, so asking again cannot help
    fault: {service: responses, status: 400, message: The temperature is not supported}
  - chat: {say: five, model: gpt-4.1-mini, expect: {status: 502, log: {not_contains: without a temperature}}}
  - name: OpenAI has no plainer form of a turn
    fault: {service: responses, status: 400, message: The schema is too deep}
  - turn: {say: Hello., expect: {outcome: provider_failed, log: {not_contains: more plainly}}}
