name: While the card is out everything goes to flash, and moves over when it is back
steps:
  - turn: {say: First., llm: {reply: One., mem_write: [{content: Written with the card}]}}
  - card: remove
  - turn:
      say: Second.
      llm: {reply: Two., mem_write: [{content: Written without the card}]}
      expect: {reply: Two., prompt: {contains: ["SD card: absent", Written with the card]}}
  - http: {get: /api/mem/stats, expect: {json: {vectors: 2, sdLost: true, store: flash}}}
  - http: {get: /api/mem/episodic?kind=message, expect: {json: {total: 2, unreadable: true}}}
  - mcp: {tool: system.health, expect: {json: {components: {contains: {key: sd, state: degraded}}}}}
  - reboot: power
  - mcp: {tool: memory.write, args: {content: Booted cardless}, expect: {text: Stored as m3}}
  - card: insert
  - reboot: power
  - turn:
      say: Third.
      llm: {mem_write: [{content: All is well again}]}
      expect: {prompt: {contains: "user: First.\nassistant: One.\nuser: Second.\nassistant: Two."}}
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {vectors: 4, episodicMsgs: 5, store: sd}}}
