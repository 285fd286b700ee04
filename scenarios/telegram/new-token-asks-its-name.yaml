name: The bot asks for its name once for each token
services: {api.telegram.org: []}
steps:
  - turn: {say: /roll@nimbus_emu_bot}
    expect: {requests: {contains: {path: {contains: /getMe}}}}
  - turn: {say: /roll@nimbus_emu_bot again}
    expect: {requests: {not_contains: /getMe}}
  - telegram: new_token
  - turn: {say: /roll@nimbus_emu_bot once more}
    expect: {requests: {contains: {path: {contains: /getMe}}}}
