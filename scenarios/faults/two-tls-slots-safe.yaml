name: With one TLS slot the same internal heap is enough
device:
  free_heap: 72000
  tls_send_buffer: 4096
  options: {tls_memory: internal, turn_floor: 12000}
steps:
  - turn: {say: Hello?, expect: {outcome: ok}}
  - mcp: {tool: memory.write, args: {content: The spare key is under the blue pot}}
  - turn:
      say: Where is the spare key?
      expect: {outcome: ok, log: {not_contains: [sessions=3, "-0x7F00"]}}
