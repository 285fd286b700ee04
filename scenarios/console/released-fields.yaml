name: STATUS and the routes have the released device's fields
steps:
  - mcp: {tool: device.control, args: {action: {type: config, sfxVol: 40, sfxLvlO: 2}}}
  - serial:
      send: STATUS
      expect:
        matches: rssi=-?\d+ scr=blank want=blank nvsdeg=0 sdlost=0 flashfull=0 faults=0x00 sfx=2 vol=40 sync=1 drain=- restmv=- ota=- lastOta=- board=n16r8
  - http: {get: /api/state, expect: {json: {memFlashFull: false, faults: {}}}}
  - http: {get: /api/orch, expect: {json: {midFail: true, cust: {conv: openai}}}}
  - http: {get: /api/mem/stats, expect: {json: {epiFloor: ""}}}
