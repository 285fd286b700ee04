name: A turn without text is silent on Telegram and says Done elsewhere
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn: {say: Just listen., llm: {}, expect: {reply: null, outcome: ok}}
  - turn: {say: Just listen., llm: {reply: "  "}, expect: {reply: null, outcome: ok}}
  - turn: {say: Just listen., via: serial, llm: {}, expect: {reply: Done.}}
  - turn: {say: Just listen., via: web, llm: {}, expect: {reply: Done.}}
