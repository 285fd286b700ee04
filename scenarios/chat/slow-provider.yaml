name: A chat whose provider never answers ends with an error
requires: [virtual_time]
steps:
  - fault: {service: provider, times: 2, network: stalled}
  - http: {post: /chat, form: {sessionId: a, message: Anyone?}, expect: {status: 502}}
