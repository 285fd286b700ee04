name: A turn is read by JSON's rules, to the letter
steps:
  - http:
      post: /api/test/parse
      body: " {\t\"reply\" :\r\n\"\\u00e9\\u00C9\\ud83d\\ude00\\udc00\\ud83dx\\/\\b\\f\\u001f\" , \"memory\":\"\",\"ask\":\"\"} and more"
      expect: {json: {turn: {reply: "éÉ😀\uFFFD\uFFFDx/\b\f\x1f"}}}
  - http:
      post: /api/test/parse
      body: '{"reply":"","memory":"","ask":"","x":[true,false,null,[],{},-0,0.5,1e2,1E+2,12.25e-1,90]}'
      expect: {json: {ok: true}}
  - http:
      post: /api/test/parse
      body: '{"reply":"a","reply":"b","memory":"","ask":"","mem_write":[{"content":"c","importance":25e-2}]}'
      expect: {json: {turn: {reply: b, mem_write: [{importance: 0.25}]}}}
  - http: {post: /api/test/parse, body: '[01]', expect: &malformed {json: {ok: false, error: JsonError}}}
  - http: {post: /api/test/parse, body: '[1.]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[.5]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[-]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[1e]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[1e+]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[1x2]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[NaN]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[1,]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[1', expect: *malformed}
  - http: {post: /api/test/parse, body: '["a', expect: *malformed}
  - http: {post: /api/test/parse, body: '["\', expect: *malformed}
  - http: {post: /api/test/parse, body: '["\x"]', expect: *malformed}
  - http: {post: /api/test/parse, body: '["\x0041"]', expect: *malformed}
  - http: {post: /api/test/parse, body: '["\u00G1"]', expect: *malformed}
  - http: {post: /api/test/parse, body: '["\u00g1"]', expect: *malformed}
  - http: {post: /api/test/parse, body: '["\u00:1"]', expect: *malformed}
  - http: {post: /api/test/parse, body: '["\u00/1"]', expect: *malformed}
  - http: {post: /api/test/parse, body: '{a:1}', expect: *malformed}
  - http: {post: /api/test/parse, body: '{"a" 1}', expect: *malformed}
  - http: {post: /api/test/parse, body: '{"a":}', expect: *malformed}
  - http: {post: /api/test/parse, body: '[[[[[[[[[[[]]]]]]]]]]]', expect: *malformed}
  - http: {post: /api/test/parse, body: '[[[[[[[[[[{}]]]]]]]]]]', expect: *malformed}
  - http: {post: /api/test/parse, body: !repeat ["1", 64], expect: *malformed}
  - http: {post: /api/test/parse, body: !repeat ["1", 63], expect: &no-object {json: {error: NotObject}}}
  - http: {post: /api/test/parse, body: '[[[[[[[[[[]]]]]]]]]]', expect: *no-object}
  - http: {post: /api/test/parse, body: '["\uFfAa\u0009"]', expect: *no-object}
  - http: {post: /api/test/parse, body: '{"reply":"","memory":1}', expect: {json: {ok: false, error: WrongType, field: memory}}}
  - http: {post: /api/test/parse, body: '{"reply":"","memory":""}', expect: {json: {ok: false, error: MissingField, field: ask}}}
