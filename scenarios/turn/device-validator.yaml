name: Device actions are clamped, and one that names a secret is blocked whole
matrix: {provider: [openai, anthropic, custom]}
steps:
  - turn:
      say: Change everything.
      llm_raw: |
        {"reply": "", "memory": "", "ask": "", "device": [
          {"type": "led", "mode": "sparkle", "r": 300, "g": -4, "b": 1.5},
          {"type": "led", "mode": "black"},
          {"lights": "dim"},
          {"type": "config", "sfxVol": 101, "attnHoldMs": 1, "posture": "rowdy"},
          {"type": "config", "sfxVol": 10, "oaiKey": "mine"},
          {"type": "toaster"},
          "reboot"]}
      expect:
        turn:
          device:
            - {type: led, mode: solid, r: 255, g: 0, b: 255}
            - {type: lights, value: "off"}
            - {type: lights, value: full}
            - {equals: {type: config, sfxVol: 100, attnHoldMs: 30000}}
            - {equals: {type: protected-BLOCKED}}
            - {type: unsupported}
