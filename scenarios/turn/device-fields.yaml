name: Every field of a device action is validated, in both spellings
steps:
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", device: [{type: led}, {led: {mode: pulse, r: -1, g: 256, b: 0, brightness: 7}}, {led: {mode: dark}}, {lights: "off"}, {lights: "on"}, {reboot: false}, {reboot: true}, {tts: hi}, {type: odd}, 1]}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device:
              - {type: led, mode: solid, r: 0, g: 120, b: 255}
              - {type: led, mode: pulse, r: 0, g: 255, b: 0, brightness: 7}
              - {type: lights, value: "off"}
              - {type: lights, value: "off"}
              - {type: lights, value: full}
              - {type: unsupported}
              - {type: reboot}
              - {type: tts, text: hi}
              - {type: unsupported}
            mem_write: []
            mem_query: []
            session_ops: []
            scratchpad: null
          notes: ["device[9]: dropped, needs an object"]
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", device: [{config: {posture: calm, profile: desk, ttsProv: openai, sttProv: mistral, sfxTheme: pulse, theme: " a~", ttsVoice: v, devName: !repeat [n, 25], ttsOn: true, sleepOvr: false, brightOvr: true}}]}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device:
              - type: config
                posture: calm
                profile: desk
                ttsProv: openai
                sttProv: mistral
                sfxTheme: pulse
                theme: " a~"
                ttsVoice: v
                devName: nnnnnnnnnnnnnnnnnnnnnnnn
                ttsOn: true
                sleepOvr: false
                brightOvr: true
            mem_write: []
            mem_query: []
            session_ops: []
            scratchpad: null
          notes: []
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", device: [{config: {posture: odd, theme: é, devName: "a\tb", ttsOn: 1, ledBrightness: 1.5, sfxVol: 1.0e+16}}, {orch_model: {provider: !repeat [p, 16], model: !repeat [m, 40]}}]}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device:
              - {type: config}
              - {type: orch_model, provider: ppppppppppppppp, model: mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm}
            mem_write: []
            mem_query: []
            session_ops: []
            scratchpad: null
          notes: []
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", device: [{tts: !repeat [a, 401]}, {screen: !repeat [a, 201]}]}
      expect: {json: {turn: {device: [{text: {length: 400}}, {text: {length: 200}}]}}}
  - mcp:
      tool: device.control
      args: {action: {type: reboot}}
      expect: {error_type: forbidden, text: "reboot is for a turn's device actions"}
  - mcp: {tool: device.control, args: {action: {type: odd}}, expect: {error_type: failed, text: "unsupported: no such action"}}
  - mcp:
      tool: device.control
      args: {action: {type: orch_model, provider: openai}}
      expect: {error_type: forbidden, text: "orch_model: only the owner may change that, on the web page"}
  - mcp:
      tool: device.control
      args: {action: {type: config, oaiKey: x}}
      expect: {error_type: forbidden, text: "protected-BLOCKED: only the owner may change that, on the web page"}
  - mcp:
      tool: device.control
      args: {action: {type: tts, text: hi}}
      expect: {error_type: failed, text: "tts: this device has no speech but on Telegram, and there only with ttsOn"}
  - mcp: {tool: device.control, args: {action: {type: config, ttsOn: true, sfxVol: 9, sfxLvlO: 2}}}
  - mcp:
      tool: device.control
      args: {action: {type: tts, text: " "}}
      expect: {error_type: invalid_arguments, text: "tts: text is required"}
  - mcp: {tool: device.control, args: {action: {type: screen, text: Hello}}}
  - mcp: {tool: device.status, expect: {json: {lights: null, screen: Hello, config: {sfxLvlO: 2, sfxVol: 9, ttsOn: true}}}}
  - serial: {send: STATUS, expect: {contains: "scr=text want=text nvsdeg=0 sdlost=0 flashfull=0 faults=0x00 sfx=2 vol=9 sync=1"}}
