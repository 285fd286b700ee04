name: A session's history is newest first and paged
steps:
  - repeat:
      times: 22
      steps:
        - chat: {say: "Message {n}"}
  - reboot: soft
  - http: {get: /sessions/default/history, expect: {json: {episodes: {length: 20}}}}
  - http:
      get: /sessions/default/history?limit=2&offset=1
      expect: {json: {episodes: [{user_message: Message 21}, {user_message: Message 20}]}}
  - http:
      get: /sessions/default/history?offset=21
      expect: {json: {episodes: [{id: 1, user_message: Message 1}]}}
  - http: {get: "/sessions/default/history?offset=99", expect: {json: {episodes: []}}}
  - http: {get: /sessions/Default/history, expect: {status: 404}}
