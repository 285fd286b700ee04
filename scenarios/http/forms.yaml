name: Forms and queries are decoded, and bytes that are no UTF-8 become question marks
steps:
  - http: {post: /api/orch, body: "&&sysPrompt=a+b%20%4a%4A%2f%g1%1g%:1%41%4"}
  - http: {get: /api/orch, expect: {json: {directive: "a b JJ/%g1%1g%:1A%4"}}}
  - http: {post: "/api/orch?sysPrompt=%C2%80%E0%A0%80%ED%9F%BF%F0%90%80%80%F4%8F%BF%BF%DF%BF%EF%BF%BD%7F%01"}
  - http: {get: /api/orch, expect: {json: {directive: "\x80\u0800\uD7FF\U00010000\U0010FFFF\u07FF\uFFFD\x7F\x01"}}}
  - http: {post: "/api/orch?sysPrompt=%C1%BF,%E0%9F%BF,%ED%A0%80,%F0%8F%BF%BF,%F4%90%80%80,%F5%80%80%80,%80,%E1%80a,%C3"}
  - http: {get: /api/orch, expect: {json: {directive: "??,???,???,????,????,????,?,??a,?"}}}
  - http: {post: /api/orch, body: ' {"sysPrompt": [1, 2.5, true, null, {"a": "b"}]}'}
  - http: {get: /api/orch, expect: {json: {directive: '[1,2.5,true,null,{"a":"b"}]'}}}
  - http: {post: "/api/orch?clr_sysPrompt=1", headers: {Content-Type: application/json}}
  - http: {get: /api/orch, expect: {json: {directiveIsDefault: true}}}
  - chat: {say: Hi, session: "a+b c/d"}
  - http: {get: /sessions/a+b%20c%2Fd/history, expect: {json: {sessionId: "a+b c/d"}}}
