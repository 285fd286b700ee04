name: Embeddings, speech, summaries and Telegram's calls are asked for as the services want them
requires: [virtual_time]
device: {settings: {ttsOn: true, ttsProv: openai, sttProv: openai}}
services: {api.openai.com: [], api.telegram.org: []}
steps:
  - mcp: {tool: memory.write, args: {content: The kettle is teal}}
    expect:
      requests:
        contains:
          method: POST
          path: /v1/embeddings
          headers: {content-type: application/json, host: api.openai.com}
          json: {model: text-embedding-3-small, input: The kettle is teal, dimensions: 256, encoding_format: float}
  - turn: {say: Hello, llm: {reply: Hi}}
    expect:
      requests:
        contains:
          - {path: {contains: /sendMessage}, json: {equals: {chat_id: 5000000001, text: Hi}}}
          - {path: /v1/audio/speech, json: {model: gpt-4o-mini-tts, input: Hi, voice: alloy, response_format: mp3}}
          - {path: {contains: /sendAudio}, text: {contains: 'name="audio"; filename="reply.mp3"'}}
  - turn: {via: web, media: voice, media_size: 64, transcript: Lights on}
    expect:
      requests:
        contains:
          path: /v1/audio/transcriptions
          # A WAV header for 64 bytes of mono at 16 kHz. 0x80 is no UTF-8 by itself.
          text: {contains: "RIFFd\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\uFFFD>\0\0\0}\0\0\x02\0\x10\0data@\0\0\0"}
  - http: {get: "/api/mem/episodic?session=web", expect: {json: {messages: [{blob: ""}, {blob: {matches: '^[0-9a-f]{40}\.pcm$'}}]}}}
  - turn: {say: !repeat [first, 700], via: web, summary: They said first.}
  - wait: 10s
  - turn: {say: !repeat [again, 700], via: web}
  - {wait: 10s, expect: {requests: {contains: {json: {input: {contains: "[SUMMARISE]\nsummary so far: They said first.\nuser: first"}}}}}}
