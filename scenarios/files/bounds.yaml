name: The file store holds 256 files, and reads them a page at a time
device: {files: {p/big.txt: !repeat [é, 2049, a]}}
requires: [virtual_time]
skip_sweeps: Its 255 rounds add no call stack to those of store.yaml
steps:
  - mcp: {tool: files.read, args: {project: p, name: big.txt, offset: -1}, expect: {json: {text: {length: 2048}, bytes: 4099, next: 4096}}}
  - mcp: {tool: files.read, args: {project: p, name: big.txt, offset: 4096}, expect: {json: {equals: {text: éa, bytes: 4099}}}}
  - mcp: {tool: files.read, args: {project: p, name: big.txt, offset: 4097}, expect: {json: {text: "?a"}}}
  - mcp: {tool: files.read, args: {project: p, name: big.txt, offset: 9999}, expect: {json: {text: ""}}}
  - repeat:
      times: 255
      steps:
        - mcp: {tool: artifact.save, args: {project: q, name: "f{n}", text: x}}
  - mcp:
      tool: artifact.save
      args: {project: q, name: more, text: x}
      expect: {error_type: failed, text: the store holds its 256 files; delete one}
  - mcp: {tool: artifact.save, args: {project: q, name: f1, text: y}, expect: {text: Saved as q/f1}}
  - mcp: {tool: files.list, args: {project: P}, expect: {json: {files: [{project: p, name: big.txt, bytes: 4099}]}}}
