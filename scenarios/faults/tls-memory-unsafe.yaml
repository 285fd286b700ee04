name: mbedTLS on a low internal heap fails with -0x7F00
skip_sweeps: it shows a fault on purpose
device:
  free_heap: 30000
  options: {tls_memory: internal, turn_floor: 12000}
steps:
  - turn:
      say: Hello?
      via: serial
      expect:
        crash: tls_alloc_failed
        calls: 0
        log: {contains: "api.openai.com: out of memory (-0x7F00)"}
        reply: {contains: out of memory}
