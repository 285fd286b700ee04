name: A message too long for a row is kept whole in a sidecar
steps:
  - turn: {say: Go on at length., via: web, llm: {reply: &long !repeat ["word ", 4000, end]}}
  - http:
      get: /api/mem/episodic?limit=1
      expect: {json: {messages: [{text: {length: 16384}, blob: 4ed501595af387aef9627ebcb3878d76108f47b2.txt}]}}
  - http: {get: /api/mem/blob?path=4ed501595af387aef9627ebcb3878d76108f47b2.txt, expect: {text: *long}}
  - http: {get: /api/mem/blob?path=../vectors.jsonl, expect: {status: 404}}
  - http: {get: /api/mem/stats, expect: {json: {blobFiles: 1, blobBytes: 20003}}}
