name: After a 429 the device waits as long as it was told, and the reply still arrives once
requires: [virtual_time]
steps:
  - fault: {service: sendMessage, status: 429, retry_after: 40s}
  - turn: {say: Hello., llm: {reply: Late.}, expect: {replies: [Late.], calls: 1}}
  - http: {get: /api/state, expect: {json: {uptime: {min: 42000, max: 46000}}}}
