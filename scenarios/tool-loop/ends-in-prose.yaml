name: A custom host may end the tool loop with prose
device: {provider: custom, settings: {orchLoop: true}}
steps:
  - turn: {say: "Capital of France?", llm_raw: Paris., expect: {reply: Paris.}}
