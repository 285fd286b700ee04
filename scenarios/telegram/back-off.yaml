name: Failed polls are repeated ever more slowly, and a success starts the pauses afresh
requires: [virtual_time]
services: {api.telegram.org: []}
steps:
  - fault: {service: getUpdates, status: 500, times: 4}
  - {wait: 32s, expect: {requests: {length: {max: 3}}}}
  - wait: 1m
  - turn: {say: Back, expect: {reply: Back}}
    expect: {requests: {contains: {path: {contains: /getUpdates}, json: {limit: 1, timeout: 30, allowed_updates: [message, edited_message]}}}}
  - telegram: webhook
    expect: {log: {contains: a webhook is set}}
  # The pauses grow by 1.5 s, up to 12 s.
  - {wait: 1m, expect: {requests: {length: 9}}}
  - {wait: 2m, expect: {requests: {length: 10}}}
