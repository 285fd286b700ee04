name: The chat service takes requests up to each bound
steps:
  - http:
      post: /chat
      json: {sessionId: !repeat [s, 129], message: a}
      expect: {status: 400, json: {error: sessionId is longer than 128 bytes}}
  - http:
      post: /chat
      json: {sessionId: s, message: " "}
      expect: {status: 400, json: {error: sessionId and message are required}}
  - http: {post: /chat/stream, json: {message: a}, expect: {status: 400, json: {error: sessionId and message are required}}}
  - http:
      post: /chat
      json: {sessionId: s, message: a, temperature: -0.1}
      expect: {status: 400, json: {error: temperature must be a number from 0 to 2}}
  - http:
      post: /chat
      json: {sessionId: s, message: a, temperature: warm}
      expect: {status: 400, json: {error: temperature must be a number from 0 to 2}}
  - http:
      post: /chat
      json: {sessionId: s, message: a, model: a b}
      expect: {status: 400, json: {error: model must be printable ASCII without spaces}}
  - chat: {say: !repeat [a, 16384], session: !repeat [s, 128], llm: Long., expect: {reply: Long.}}
  - chat: {say: one, session: s, model: gpt-4.1, temperature: 0, llm: One., expect: {request: {temperature: 0}}}
  - chat: {say: two, session: s, model: gpt-4.1, temperature: 2, llm: Two., expect: {request: {temperature: 2}}}
  - http:
      get: /sessions/s/history
      expect:
        json:
          sessionId: s
          episodes:
            - {id: 3, session_id: 2, user_message: two, ai_response: Two., metadata: null}
            - {id: 2, session_id: 2, user_message: one, ai_response: One., metadata: null}
  - http: {get: "/sessions/s/history?limit=0", expect: {json: {episodes: []}}}
  - http: {get: "/sessions/s/history?limit=1&offset=1", expect: {json: {episodes: [{user_message: one, token_count: {min: 1}, created_at: {min: 1772442000}}]}}}
  - chat: {say: three, session: big, llm: !repeat [b, 40000]}
  - chat: {say: four, session: big, expect: {prompt: {contains: "User: three"}}}
  - chat: {say: five, stream: true, llm: [!repeat [c, 65536], d], expect: {error: answer too large}}
