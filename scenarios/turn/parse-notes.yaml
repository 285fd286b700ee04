name: The parser says what it dropped, cut or ignored
steps:
  - http:
      post: /api/test/parse
      json: {reply: a, memory: b, ask: c, device: 1, mem_query: [" q ", " ", 1], scratchpad: 2}
      expect:
        json:
          ok: true
          turn:
            reply: a
            memory: b
            ask: c
            device: []
            mem_write: []
            mem_query: [q]
            session_ops: []
            scratchpad: null
          notes:
            - "device: ignored, not an array"
            - "mem_query[1]: dropped, needs text"
            - "mem_query[2]: dropped, needs text"
            - "scratchpad: ignored, not an object"
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", mem_write: [{content: a, importance: 2, ttl: soon, type: odd}, {content: b, importance: -1, ttl: days, type: goal, permanent: true}, {}]}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device: []
            mem_write:
              - {content: a, importance: 1, permanent: false}
              - {content: b, importance: 0, permanent: true, ttl: days, type: goal}
            mem_query: []
            session_ops: []
            scratchpad: null
          notes:
            - "mem_write[0].importance: clamped to 0..1"
            - "mem_write[0].ttl: ignored, unknown name"
            - "mem_write[0].type: ignored, unknown name"
            - "mem_write[1].importance: clamped to 0..1"
            - "mem_write[2]: dropped, needs text in content"
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", spawn: [{task: t, provider: OpenAI}, {}], await: [a, b]}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device: []
            mem_write: []
            mem_query: []
            session_ops: []
            scratchpad: null
            spawn:
              - {op: spawn, id: "", task: t, provider: openai, model: "", skill: "", name: "", project: "", attach: []}
            await: [a]
          notes: ["spawn[1]: dropped, needs text in task", "await[1]: dropped with all after it, over the limit of 1"]
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", session_ops: [{op: tell, message: m, id: abcdefghijklmnop, attach: [" a", b, c, d, e]}, {op: odd}]}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device: []
            mem_write: []
            mem_query: []
            session_ops:
              - {op: tell, id: abcdefghijklmno, task: "", message: m, provider: "", model: "", skill: "", name: "", project: "", attach: [" a", b, c, d]}
            scratchpad: null
          notes:
            - "session_ops[0].id: cut from 16 to 15 bytes"
            - "session_ops[0].attach[4]: dropped with all after it, over the limit of 4"
            - "session_ops[1]: dropped, needs a known op"
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", session_ops: [{op: list, provider: !repeat [p, 16], model: !repeat [m, 40], skill: !repeat [s, 24], name: !repeat [n, 24], project: !repeat [j, 25]}]}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device: []
            mem_write: []
            mem_query: []
            session_ops:
              - op: list
                id: ""
                task: ""
                provider: ppppppppppppppp
                model: mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm
                skill: sssssssssssssssssssssss
                name: nnnnnnnnnnnnnnnnnnnnnnn
                project: jjjjjjjjjjjjjjjjjjjjjjjj
                attach: []
            scratchpad: null
          notes:
            - "session_ops[0].provider: cut from 16 to 15 bytes"
            - "session_ops[0].model: cut from 40 to 39 bytes"
            - "session_ops[0].skill: cut from 24 to 23 bytes"
            - "session_ops[0].name: cut from 24 to 23 bytes"
            - "session_ops[0].project: cut from 25 to 24 bytes"
  - http:
      post: /api/test/parse
      json: {reply: "", memory: "", ask: "", scratchpad: {active: now, short: [" a "], mid: 3}}
      expect:
        json:
          ok: true
          turn:
            reply: ""
            memory: ""
            ask: ""
            device: []
            mem_write: []
            mem_query: []
            session_ops: []
            scratchpad: {active: now, short: [a], mid: null, long: null}
          notes: ["scratchpad.mid: ignored, not an array"]
