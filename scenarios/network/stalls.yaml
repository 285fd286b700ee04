name: A provider that goes silent costs one deadline and no watchdog reset
requires: [virtual_time]
steps:
  - fault: {service: responses, network: stalled}
  - turn: {say: One, expect: {outcome: provider_failed, reply: {contains: timed out}}}
  - fault: {service: responses, network: stalled_body}
  - turn: {say: Two, expect: {outcome: provider_failed, reply: {contains: timed out}}}
