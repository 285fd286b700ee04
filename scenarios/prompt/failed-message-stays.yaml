name: A message whose turn failed is in the next prompt, and a synthesis hides no message
steps:
  - fault: {service: provider, status: 401}
  - turn: {say: The kettle is teal., expect: {outcome: provider_failed}}
  - turn: {say: Go., llm: {session_ops: [{op: spawn, task: Dig}]}, expect: {prompt: {contains: "user: The kettle is teal."}}}
  - synthesis: {llm: {}, expect: {prompt: {contains: "user: The kettle is teal.\nuser: Go."}}}
