name: Raw samples are wrapped as WAV for the transcription
steps:
  - turn: {via: web, media: voice, media_size: 64 KB, transcript: Lights on., llm: {reply: On.}, expect: {reply: On.}}
  - http: {post: /api/voice, body: odd, expect: {status: 400}}
