name: A file goes to Telegram by its kind, after the reply and one at a time
device:
  settings: {orchLoop: true}
  files: {out/plan.md: The plan, out/map.png: {size: 20 KB}, out/song.mp3: ID3, out/note.ogg: OggS}
limits: {tls_sessions: 2}
steps:
  - turn:
      say: Send both.
      llm:
        - tools:
            - {name: files.send, args: {project: out, name: plan.md}}
            - {name: files.send, args: {project: out, name: map.png}}
        - reply: Here is one.
      expect:
        tool_results: [{contains: will be sent}, {contains: another file is waiting}]
        sent: [{text: Here is one.}, {kind: document, name: plan.md, text: The plan}]
  - fault: {service: sendPhoto, status: 502}
  - mcp: {tool: files.send, args: {project: out, name: map.png}}
  - {wait: 20s, expect: {sent: [{kind: photo, bytes: 20000}]}}
  - mcp: {tool: files.send, args: {project: out, name: song.mp3}}
  - {wait: 20s, expect: {sent: [{kind: audio}]}}
  - mcp: {tool: files.send, args: {project: out, name: note.ogg}}
  - {wait: 20s, expect: {sent: [{kind: voice}]}}
  - fault: {service: sendDocument, status: 413}
  - mcp: {tool: files.send, args: {project: out, name: plan.md}}
  - {wait: 20s, expect: {sent: [{text: "I could not send the file. Cause: HTTP 413"}]}}
