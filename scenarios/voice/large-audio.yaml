name: A megabyte of audio in or out passes through flash, and more than two is refused
limits: {tls_sessions: 2, heap_floor: 56000, watchdog_gap: 3s}
steps:
  - mcp: {tool: device.control, args: {action: {type: config, ttsOn: true}}}
  - turn:
      media: voice
      media_size: 1 MiB
      transcript: A long story.
      speech: {size: 1 MiB}
      llm: {reply: A long answer.}
      expect: {sent: [{kind: text}, {kind: audio, bytes: 1048576, text: A long answer.}]}
  - turn:
      media: voice
      media_size: 3 MB
      transcript: Too long.
      expect: {outcome: not_heard, log: {contains: could not be kept}}
