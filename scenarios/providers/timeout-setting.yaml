name: The owner can give a slow provider more time
requires: [virtual_time]
device: {settings: {provTimeout: 300}}
steps:
  - turn: {say: Think hard., delay: 290s, llm: {reply: Done.}, expect: {reply: Done.}}
  - http: {post: /api/orch, json: {provTimeout: 5}}
  - turn: {say: Quickly., delay: 6s, expect: {outcome: provider_failed}}
  - http: {get: /api/orch, expect: {json: {provTimeout: 5}}}
