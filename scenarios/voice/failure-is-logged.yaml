name: The log says why a voice note was not heard, and says nothing of one that was
steps:
  - fault: {service: getFile, status: 400}
  - turn: {media: voice, transcript: Hello., expect: {outcome: not_heard, log: {contains: "download failed: HTTP 400"}}}
  - fault: {service: transcriptions, status: 401}
  - turn: {media: voice, transcript: Hello., expect: {outcome: not_heard, log: {contains: "no transcript: HTTP 401"}}}
  - turn: {media: voice, transcript: Hello., expect: {log: {not_contains: [no transcript, download failed]}}}
