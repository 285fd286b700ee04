name: The owner chooses who speaks and listens, and the latest choice holds
device: {settings: {sttProv: openai, ttsOn: true}}
steps:
  - http: {get: /api/orch, expect: {json: {sttProv: openai, ttsProv: mistral, ttsOn: true}}}
  - http: {post: /api/orch, json: {ttsProv: anthropic}, expect: {status: 400}}
  - turn: {media: voice, transcript: Hello., llm: {reply: Hi.}, expect: {log: {contains: "api.openai.com: open"}}}
    expect: {sent: [{kind: text}, {kind: audio}]}
  - turn: {say: Be quiet., llm: {reply: Quiet., device: [{type: config, ttsOn: false}]}}
  - http: {get: /api/orch, expect: {json: {ttsOn: false}}}
