name: mbedTLS on a fragmented internal heap fails although there is enough in total
skip_sweeps: it shows a fault on purpose
device:
  free_heap: 120000
  largest_block: 12000
  options: {tls_memory: internal}
steps:
  - http: {get: /api/state, expect: {json: {heap: {min: 110000}, mem: {intLargest: {max: 12000}}}}}
  - turn: {say: Hello?, via: serial, expect: {crash: tls_alloc_failed, outcome: provider_failed}}
