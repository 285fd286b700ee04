name: Each route names what is wrong with a request
device: {memories: [The kettle is teal]}
steps:
  - http: {post: /api/orch, json: {sttProv: anthrop}, expect: {status: 400, json: {error: sttProv must be mistral or openai}}}
  - http:
      post: /api/orch
      json: {oaiBase: "ftp://a"}
      expect: {status: 400, json: {error: "oaiBase must start with https:// or http://"}}
  - http:
      post: /api/orch
      json: {oaiModel: a b}
      expect: {status: 400, json: {error: oaiModel must be printable ASCII without spaces}}
  - http:
      post: /api/orch
      json: {oaiModel: "a\x7f"}
      expect: {status: 400, json: {error: oaiModel must be printable ASCII without spaces}}
  - http:
      post: /api/orch
      json: {oaiVoice: !repeat [a, 65]}
      expect: {status: 400, json: {error: oaiVoice is longer than 64 bytes}}
  - http:
      post: /api/orch
      json: {provPrio: "openai,other"}
      expect: {status: 400, json: {error: "provPrio must name openai, anthropic or custom"}}
  - http:
      post: /api/orch
      json: {tgAllow: "1,x"}
      expect: {status: 400, json: {error: tgAllow must be chat ids with commas between}}
  - http:
      post: /api/orch
      json: {tgAllow: "1x"}
      expect: {status: 400, json: {error: tgAllow must be chat ids with commas between}}
  - http: {post: /api/orch, json: {orchLoop: 2}, expect: {status: 400, json: {error: orchLoop must be 0 or 1}}}
  - http: {post: /api/orch, json: {provTimeout: 4}, expect: {status: 400, json: {error: provTimeout must be from 5 to 600}}}
  - http: {post: /api/orch, json: {provTimeout: 601}, expect: {status: 400, json: {error: provTimeout must be from 5 to 600}}}
  - http: {post: /api/orch, json: {provTimeout: x}, expect: {status: 400, json: {error: provTimeout must be from 5 to 600}}}
  - http:
      post: /api/orch
      json: {embedding: x, clr_sysPrompt: 0, other: 1}
      expect: {status: 400, json: {error: no known setting}}
  - http:
      post: /api/orch
      json: {provTimeout: 5, oaiVoice: !repeat [a, 64], sttProv: openai, subPrio: "openai, custom", other: 1}
      expect: {json: {ok: true}}
  - http:
      post: /api/orch
      json: {provTimeout: 600, mistBase: "http://a.example", orchLoop: false, ttsVoice: null}
      expect: {json: {ok: true}}
  - http:
      post: /api/orch
      body: "[1]"
      headers: {Content-Type: Application/JSON}
      expect: {status: 400, json: {error: the body is not a JSON object}}
  - http: {post: /api/orch, body: "{", expect: {status: 400, json: {error: the body is not a JSON object}}}
  - http: {post: /api/mem/vector, json: {op: odd}, expect: {status: 400, json: {error: unknown op}}}
  - http: {post: /api/mem/vector, json: {op: add, content: " "}, expect: {status: 400, json: {error: content is required}}}
  - http: {post: /api/mem/vector, json: {op: delete, id: x1}, expect: {status: 404, json: {error: no such memory}}}
  - http: {post: /api/mem/vector, json: {op: flush}, expect: {status: 400, json: {error: flushing needs confirm=DELETE}}}
  - http: {post: /api/mem/archive, json: {id: m1}, expect: {status: 404, json: {error: no such memory}}}
  - http:
      post: /api/mem/embedcfg
      json: {provider: other, model: m}
      expect: {status: 400, json: {error: "provider must be openai, mistral or custom"}}
  - http: {post: /api/mem/embedcfg, json: {provider: custom}, expect: {status: 400, json: {error: model is required}}}
  - http:
      post: /api/mem/embedcfg
      json: {model: a b}
      expect: {status: 400, json: {error: model must be printable ASCII without spaces}}
  - http: {post: /api/mem/embedcfg, json: {dims: 15}, expect: {status: 400, json: {error: dims must be from 16 to 1536}}}
  - http: {post: /api/mem/embedcfg, json: {dims: 1537}, expect: {status: 400, json: {error: dims must be from 16 to 1536}}}
  - http:
      post: /api/mem/embedcfg
      json: {dims: 1536}
      expect: {status: 409, json: {error: this wipes every vector and embeds each fact again; confirm with reset=1}}
  - http:
      post: /api/mem/embedcfg
      json: {dims: 16}
      expect: {status: 409, json: {error: this wipes every vector and embeds each fact again; confirm with reset=1}}
  - http:
      post: /api/mem/embedcfg
      json: {provider: openai, dims: 256}
      expect:
        json:
          provider: openai
          model: text-embedding-3-small
          dims: 256
          locked: true
          vectors: 1
          reembed: {running: false, done: 1, total: 1, problem: ""}
  - http: {put: /api/mem/config, json: {retrieval_count: x}, expect: {status: 400, json: {error: no known setting with a number}}}
  - http:
      put: /api/mem/config
      json: {retrieval_count: 0, relevance_threshold: -1, decay_factor: 0, max_context_bytes: 1, max_vectors: 0}
      expect:
        json: {retrieval_count: 1, relevance_threshold: 0, decay_factor: 0.5, max_context_bytes: 4096, max_vectors: 1}
  - http:
      put: /api/mem/config
      json: {retrieval_count: 999, relevance_threshold: 9, decay_factor: 9, max_context_bytes: 99999, max_vectors: 99999}
      expect:
        json:
          retrieval_count: 100
          relevance_threshold: 1
          decay_factor: 1
          max_context_bytes: 65536
          max_vectors: 5000
  - http: {post: /api/mem/scratchpad, json: {action: add, text: a}, expect: {status: 400, json: {error: tier is required}}}
  - http: {get: "/api/mem/episodic?day=2026-02-30", expect: {status: 400, json: {error: day must be YYYY-MM-DD}}}
  - http: {get: "/api/mem/episodic?before=x:1:1", expect: {status: 400, json: {error: before is not a cursor}}}
  - http: {get: "/api/mem/episodic?before=c:-1:1", expect: {status: 400, json: {error: before is not a cursor}}}
  - http: {get: "/api/mem/episodic?before=c:1:x", expect: {status: 400, json: {error: before is not a cursor}}}
  - http: {get: "/api/mem/episodic?before=c:x:1", expect: {status: 400, json: {error: before is not a cursor}}}
  - http: {get: "/api/mem/episodic?before=c:4294967296:1", expect: {status: 400, json: {error: before is not a cursor}}}
  - http:
      get: "/api/mem/episodic?before=c:0:0"
      expect: {json: {messages: [], total: 0, olderExists: false, unreadable: false, coldFiles: 0}}
  - http: {get: "/api/mem/blob?path=../vectors.jsonl", expect: {status: 404, json: {error: no such blob}}}
  - http: {post: /api/sessions, json: {op: odd}, expect: {status: 400, json: {error: unknown op}}}
  - http:
      post: /api/sessions
      json: {op: terminate, id: job0009}
      expect: {status: 404, json: {error: no such sub-agent is running}}
  - http: {post: /api/cortex, json: {op: odd}, expect: {status: 400, json: {error: unknown op}}}
  - http:
      post: /api/skills/save
      json: {id: A B, md: x}
      expect: {status: 400, json: {error: "an id has up to 23 of a-z, 0-9, - and _"}}
  - http: {post: /api/skills/save, json: {id: a, md: " "}, expect: {status: 400, json: {error: md has 1 to 8192 bytes}}}
  - http: {post: /api/skills/approve, json: {id: a}, expect: {status: 404, json: {error: no such skill}}}
  - http: {post: /api/skills/delete, json: {id: a}, expect: {status: 404, json: {error: no such skill}}}
  - http: {get: "/api/skills/get?id=a", expect: {status: 404, json: {error: no such skill}}}
  - http: {post: /api/chat, json: {text: " "}, expect: {status: 400, json: {error: text is required}}}
  - http:
      post: /api/chat
      json: {text: !repeat [a, 16385]}
      expect: {status: 413, json: {error: text is longer than 16384 bytes}}
  - http: {post: /api/voice, body: abc, expect: {status: 400, json: {error: the body must be 16-bit mono samples at 16 kHz}}}
  - http: {post: /api/voice, expect: {status: 400, json: {error: the body must be 16-bit mono samples at 16 kHz}}}
  - http: {get: /sessions//history, expect: {status: 404, json: {error: no such route}}}
  - http: {get: /sessions/a, expect: {status: 404, json: {error: no such route}}}
  - http: {get: /sessions/a/other, expect: {status: 404, json: {error: no such route}}}
  - http: {get: /sessions/a/history, expect: {status: 404, json: {error: no such session}}}
  - http: {get: /sessionz/a/history, expect: {status: 404, json: {error: no such route}}}
  - http: {delete: /api/state, expect: {status: 405, json: {error: wrong method}}}
  - http: {post: /, expect: {status: 404, json: {error: no such route}}}
  - http: {get: /api/state, headers: {X-Long: !repeat [a, 8200]}, expect: {status: 413, json: {error: the request is too large}}}
  - http: {get: !repeat [/a, 1025], expect: {status: 413, json: {error: the request is too large}}}
