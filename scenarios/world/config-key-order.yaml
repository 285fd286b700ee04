name: A preference that is set again moves to the end, on both targets
steps:
  - turn: {say: Dim it., llm: {device: [{type: config, ledBrightness: 9, sfxVol: 1}]}}
  - turn: {say: Dim it more., llm: {device: [{type: config, ledBrightness: 3}]}}
  - mcp: {tool: device.status, expect: {text: {contains: '{"sfxVol":1,"ledBrightness":3}'}}}
