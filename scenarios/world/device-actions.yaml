name: Device actions change the light and the preferences, and a refused one is reported back
steps:
  - turn:
      say: Red, and quieter.
      llm:
        device:
          - {type: led, mode: pulse, r: 999, g: 0, b: 0}
          - {type: config, sfxVol: 20}
          - {type: tts, text: Hello}
  - mcp: {tool: device.control, args: {action: {type: config, posture: calm}}, expect: {text: Done.}}
  - mcp: {tool: device.control, args: {action: {type: reboot}}, expect: {error_type: forbidden}}
  - mcp:
      tool: device.status
      expect: {json: {lights: {mode: pulse, r: 255}, config: {sfxVol: 20, posture: calm}}}
  - turn: {say: Well?, llm: {}, expect: {input: {contains: 'device "tts" failed'}}}
  - reboot: soft
  - http: {get: /api/state, expect: {json: {device: {lights: null, config: {sfxVol: 20}}}}}
