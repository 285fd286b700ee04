name: A stream fails over only while nothing of it has gone out
device: {provider: [openai, anthropic]}
steps:
  - fault: {service: responses, status: 401}
  - chat: {say: Hi there, stream: true, expect: {reply: Hi there, providers: [openai, anthropic]}}
  - chat: {say: Hi, stream: true, ends: dropped, expect: {error: broken answer, providers: [openai]}}
