name: Speech goes to the topic of its reply, and names no topic elsewhere
device: {allow: [workshop], settings: {ttsOn: true}}
services: {api.telegram.org: []}
steps:
  - turn: {group: workshop, topic: 7, say: Here?, llm: {reply: Here.}, expect: {sent: [{topic: 7}, {kind: audio, topic: 7}]}}
  - turn: {say: Privately?, llm: {reply: Privately.}}
    expect: {requests: {contains: {path: {contains: /sendAudio}, text: {not_contains: message_thread_id}}}}
