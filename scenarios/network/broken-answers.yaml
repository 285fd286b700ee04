name: A broken answer from the provider ends in a notice, and the next turn works
limits:
  heap_floor: 52000
steps:
  # The firmware asks twice, unless the answer was too large.
  - fault: {service: responses, network: cut_short, times: 2}
  - turn: {say: One, expect: {outcome: provider_failed, reply: {contains: broken answer}}}
  - fault: {service: responses, network: dropped, times: 2}
  - turn: {say: Two, expect: {outcome: provider_failed, reply: {contains: broken answer}}}
  - fault: {service: responses, network: huge}
  - turn: {say: Three, expect: {outcome: provider_failed, reply: {contains: too large}}}
  - fault: {service: responses, network: gateway_html, times: 2}
  - turn: {say: Four, expect: {outcome: provider_failed, reply: {contains: "502", not_contains: html}}}
  - turn: {say: Five, llm: {reply: Back.}, expect: {reply: Back.}}
