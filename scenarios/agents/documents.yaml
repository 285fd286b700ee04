name: Attachments go into the brief, and the whole result is saved under its project
device:
  files: {house/survey.md: The roof leaks.}
steps:
  - agent:
      result: !repeat [é, 3000]
      expect: {brief: "[TASK]\nPrice it\n\n[DOCUMENT house/survey.md]\nThe roof leaks."}
  - mcp:
      tool: session.spawn
      args: {task: Price it, attach: [house/none.md]}
      expect: {error_type: not_found}
  - turn:
      say: What will it cost?
      llm:
        session_ops:
          - {op: spawn, task: Price it, name: ../Quote, project: House, attach: [House/Survey.md]}
  - synthesis:
      expect: {sent: [{text: {contains: "é\n(cut)\n\nSaved as house/---quote-job0000.md"}}]}
  - mcp:
      tool: files.stat
      args: {project: house, name: ---quote-job0000.md}
      expect: {json: {bytes: 6000}}
