name: Without an OpenAI key, Mistral embeds
device: {provider: anthropic}
steps:
  - http: {post: /api/orch, json: {clr_oaiKey: "1"}}
  - turn: {say: My kettle is teal, llm: {reply: Noted., mem_write: [{content: The kettle is teal}]}, expect: {reply: Noted.}}
  - http: {get: /api/mem/stats, expect: {json: {embedAvailable: true, embed: {provider: mistral, dims: 1024}}}}
  - reboot: power
  - turn: {say: Which colour is the kettle?, expect: {prompt: {contains: "%] The kettle is teal"}}}
