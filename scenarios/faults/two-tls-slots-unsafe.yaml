name: A second TLS slot leaves no room for the next handshake
skip_sweeps: it shows a fault on purpose
device:
  free_heap: 72000
  tls_send_buffer: 4096
  options: {tls_memory: internal, turn_floor: 12000, tls_slots: 2}
steps:
  # With no facts there is nothing to embed, and the second slot stays empty.
  - turn: {say: Hello?, expect: {outcome: ok}}
  - mcp: {tool: memory.write, args: {content: The spare key is under the blue pot}}
  - turn:
      say: Where is the spare key?
      expect: {crash: tls_alloc_failed, outcome: provider_failed, calls: 0}
