name: A null counts as left out, and JSON may have white space anywhere
steps:
  - http: {post: /api/orch, json: {sysPrompt: Be brief.}}
  - http: {post: /api/orch, json: {sysPrompt: null, provTimeout: 30}}
  - http: {get: /api/orch, expect: {json: {directive: Be brief., provTimeout: 30}}}
  - mcp: {tool: memory.write, args: {content: The kettle is teal, importance: null, type: null}, expect: {text: Stored as m1}}
  - mcp: {tool: memory.write, args: {content: null}, expect: {text: content is required}}
  - http:
      post: /api/test/parse
      body: '{ "reply" : "a" , "memory" : "" , "ask" : "" , "x" : [ ] , "y" : { } , "z" : [ 1 , 2 ] }'
      expect: {json: {ok: true, turn: {reply: a}}}
  - http: {post: /api/test/parse, body: '{"reply":"","memory":"","ask":"","x":{1}}', expect: {json: {error: JsonError}}}
  - http: {post: /api/test/parse, body: '{"reply":"","memory":"","ask":"","x":{:1}}', expect: {json: {error: JsonError}}}
  - http: {post: /api/orch, body: "sysPrompt=%/1%1/"}
  - http: {get: /api/orch, expect: {json: {directive: "%/1%1/"}}}
