name: An upload is tried three times, and then the owner is told
device: {files: {out/plan.md: The plan}}
steps:
  - fault: {service: sendDocument, status: 502, times: 2}
  - mcp: {tool: files.send, args: {project: out, name: plan.md}}
  - {wait: 20s, expect: {sent: [{kind: document, text: The plan}]}}
  - fault: {service: sendDocument, status: 502, times: 3}
  - mcp: {tool: files.send, args: {project: out, name: plan.md}}
  - {wait: 30s, expect: {sent: [{text: "I could not send the file. Cause: HTTP 502"}]}}
