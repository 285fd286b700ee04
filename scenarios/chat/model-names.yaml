name: A model's name chooses its provider
device: {provider: [anthropic, openai, custom]}
steps:
  - chat: {say: a, model: o9, expect: {providers: [openai]}}
  - chat: {say: a, model: o0-mini, expect: {providers: [openai]}}
  - chat: {say: a, model: "gpt-oss:20b", expect: {providers: [custom]}}
  - chat: {say: a, model: olmo, expect: {providers: [custom]}}
  - chat: {say: a, model: o-1, expect: {providers: [custom]}}
  - chat: {say: a, model: r1, expect: {providers: [custom]}}
  - chat: {say: a, model: o, expect: {providers: [custom]}}
