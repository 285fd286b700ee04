name: Trying again can help while one of the providers failed only for the moment
device: {provider: [openai, anthropic]}
steps:
  - fault: {service: responses, status: 503, times: 2}
  - fault: {service: messages, status: 401}
  - turn: {say: Hello., expect: {outcome: provider_failed, reply: {contains: Please try again}}}
