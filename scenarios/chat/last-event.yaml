name: A stream takes an answer of 64 KiB, and its last event says only what matters
steps:
  - chat: {say: one, stream: true, llm: [!repeat [c, 65535], d], expect: {reply: {length: 65536}}}
  - chat: {say: two, session: other, stream: true, llm: [Hi], expect: {events: {equals: [{text: Hi}, {done: true}]}}}
  - chat: {say: three, session: other, stream: true, llm: [Hi], ends: cut_off, expect: {error: {contains: incomplete}, events: {not_contains: stored}}}
