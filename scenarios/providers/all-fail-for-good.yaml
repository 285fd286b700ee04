name: Nobody is told to try again when every provider has refused its key
device: {provider: [openai, anthropic]}
steps:
  - fault: {service: responses, status: 401}
  - fault: {service: messages, status: 401}
  - turn: {say: Hello., expect: {outcome: provider_failed, reply: {contains: HTTP 401, not_contains: try again}}}
