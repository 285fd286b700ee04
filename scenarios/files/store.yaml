name: Files are saved, replaced, found, read by the page and deleted
steps:
  - mcp: {tool: artifact.save, args: {project: Trip, name: Plan.md, text: Take the train.}}
  - mcp: {tool: artifact.save, args: {project: trip, name: plan.md, text: Take the ferry.}}
  - mcp: {tool: artifact.save, args: {project: book, name: one.txt, text: !repeat [雨, 2000]}}
  - reboot: power
  - mcp:
      tool: files.list
      expect: {json: {files: [{project: book, bytes: 6000}, {project: trip, name: plan.md}]}}
  - mcp: {tool: files.list, args: {project: trip}, expect: {json: {files: {length: 1}}}}
  - mcp: {tool: files.search, args: {query: FERRY plan}, expect: {json: {files: [{name: plan.md}]}}}
  - mcp: {tool: files.search, args: {query: train}, expect: {json: {files: []}}}
  - mcp:
      tool: files.read
      args: {project: book, name: one.txt}
      expect: {json: {text: !repeat [雨, 1365], next: 4095}}
  - mcp:
      tool: files.read
      args: {project: book, name: one.txt, offset: 4095}
      expect: {json: {equals: {text: !repeat [雨, 635], bytes: 6000}}}
  - mcp: {tool: files.delete, args: {project: trip, name: plan.md}}
  - mcp: {tool: files.stat, args: {project: trip, name: plan.md}, expect: {error_type: not_found}}
