name: When a voice note cannot be heard the user is asked for text
steps:
  - fault: {service: transcriptions, status: 500, times: 2}
  - turn: {media: voice, transcript: Hello., expect: &nudged {outcome: not_heard, reply: {contains: as text}}}
  - fault: {service: download, network: cut_short}
  - turn: {media: voice, transcript: Hello., expect: *nudged}
  - fault: {service: getFile, status: 400}
  - turn: {media: voice, transcript: Hello., expect: *nudged}
  - turn: {media: voice, transcript: "", expect: *nudged}
  - fault: {service: transcriptions, status: 401}
  - turn: {media: voice, say: Only the caption., transcript: Lost., expect: {reply: Only the caption.}}
  - turn: {media: voice, transcript: Hello., llm: {reply: Heard.}, expect: {reply: Heard.}}
