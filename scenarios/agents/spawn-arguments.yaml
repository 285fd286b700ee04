name: A sub-agent keeps what it was asked with, and only an exact repeat is refused
device: {provider: [openai, anthropic], allow: [Ada], files: {p/a.txt: A, p/b.txt: B}}
requires: [virtual_time]
steps:
  - mcp: {tool: session.spawn, args: {task: " "}, expect: {error_type: invalid_arguments, text: task is required}}
  - mcp:
      tool: session.spawn
      args: {task: t, provider: mistral}
      expect: {error_type: invalid_arguments, text: that provider is not set up}
  - mcp:
      tool: session.spawn
      args: {task: t, attach: [p/a.txt, p/a.txt, p/a.txt, p/a.txt, p/a.txt]}
      expect: {error_type: invalid_arguments, text: attach takes 4 files}
  - mcp: {tool: session.spawn, args: {task: t, attach: [p/c.txt]}, expect: {error_type: not_found, text: "no such file: p/c.txt"}}
  - mcp: {tool: session.spawn, args: {task: t, attach: [nowhere]}, expect: {error_type: not_found, text: "no such file: nowhere"}}
  - mcp:
      tool: session.spawn
      args: {task: t, project: p}
      from: Ada
      expect: {error_type: forbidden, text: "files and skills are the owner's"}
  - mcp:
      tool: session.spawn
      args: {task: t, skill: s}
      from: Ada
      expect: {error_type: forbidden, text: "files and skills are the owner's"}
  - mcp:
      tool: session.spawn
      args: {task: t, attach: [p/a.txt]}
      from: Ada
      expect: {error_type: forbidden, text: "files and skills are the owner's"}
  - agent: {task: t, takes: 5m}
  - mcp:
      tool: session.spawn
      args: &first {task: t, name: My Job, provider: OpenAI, model: gpt-4.1, project: New One, skill: none}
      expect: {text: "Started job0000, without the skill: it is not approved"}
  - mcp: {tool: session.spawn, args: *first, expect: {text: Already running as job0000}}
  - mcp: {tool: session.spawn, args: {task: t, name: My Job}, expect: {text: Already running as job0000}}
  - mcp: {tool: session.spawn, args: {task: t, name: My Job, provider: anthropic}, expect: {text: Started job0001}}
  - mcp: {tool: session.spawn, args: {task: t, name: My Job, model: gpt-4.1-mini}, expect: {text: Started job0002}}
  - mcp:
      tool: session.spawn
      args: {task: t, name: My Job, attach: [p/a.txt, p/b.txt, p/a.txt, p/b.txt]}
      expect: {text: Started job0003}
  - mcp: {tool: session.spawn, args: {task: u, name: My Job}, expect: {text: Started job0004}}
  - mcp: {tool: session.spawn, args: {task: t, name: My Job}, from: Ada, expect: {text: Started job0005}}
  - mcp:
      tool: session.terminate
      args: {id: job0000}
      from: Ada
      expect: {error_type: not_found, text: no such sub-agent is running}
  - mcp: {tool: session.list, from: Ada, expect: {json: {jobs: [{tag: job0005}]}}}
  - reboot: power
  - mcp:
      tool: session.list
      expect:
        json:
          jobs:
            - {tag: job0000, name: my-job, title: t, backend: openai, model: gpt-4.1, project: new-one, state: running, pending: false}
            - {tag: job0001, name: my-job, title: t, backend: anthropic, model: claude-sonnet-4-6, project: "", state: running, pending: false}
            - {tag: job0002, name: my-job, title: t, backend: openai, model: gpt-4.1-mini, project: "", state: running, pending: false}
            - {tag: job0003, name: my-job, title: t, backend: openai, model: gpt-6.1-terra, project: "", state: running, pending: false}
            - {tag: job0004, name: my-job, title: u, backend: openai, model: gpt-6.1-terra, project: "", state: running, pending: false}
            - {tag: job0005, name: my-job, title: t, backend: openai, model: gpt-6.1-terra, project: "", state: running, pending: false}
