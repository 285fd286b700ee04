name: The memory tools check their arguments, and say what they did
device: {allow: [Ada]}
steps:
  - mcp: {tool: memory.write, args: {content: ""}, expect: {error_type: invalid_arguments, text: content is required}}
  - mcp: {tool: memory.write, args: {content: 1}, expect: {error_type: invalid_arguments, text: content must be of type string}}
  - mcp:
      tool: memory.write
      args: {content: a, importance: x}
      expect: {error_type: invalid_arguments, text: importance must be of type number}
  - mcp:
      tool: memory.write
      args: {content: a, permanent: 1}
      expect: {error_type: invalid_arguments, text: permanent must be of type boolean}
  - mcp:
      tool: memory.write
      args: {content: a, metadata: []}
      expect: {error_type: invalid_arguments, text: metadata must be of type object}
  - mcp:
      tool: memory.write
      args: {content: a, ttl: soon}
      expect: {error_type: invalid_arguments, text: ttl is not one of the listed values}
  - mcp:
      tool: memory.search
      args: {query: a, n_results: 1.5}
      expect: {error_type: invalid_arguments, text: n_results must be of type integer}
  - mcp:
      tool: memory.scratchpad
      args: {action: replace, tier: mid, items: a}
      expect: {error_type: invalid_arguments, text: items must be of type array}
  - mcp: {tool: memory.search, args: {query: kettle}, expect: {text: No memories match.}}
  - mcp:
      tool: memory.write
      args: {content: red kettle, importance: 0.125, ttl: session, type: goal}
      expect: {text: Stored as m1}
  - mcp: {tool: memory.write, args: {content: blue kettle lid, importance: 7, ttl: months}, expect: {text: Stored as m2}}
  - mcp: {tool: memory.write, args: {content: "green\nbicycle", importance: -1, ttl: permanent}, expect: {text: Stored as m3}}
  - mcp: {tool: memory.write, args: {content: red kettle, importance: 0.1, type: event}, expect: {text: Already known as m1}}
  - mcp: {tool: memory.write, args: {content: blue kettle lid, permanent: true}, expect: {text: Already known as m2}}
  - http:
      post: /api/mem/vector
      json: {op: add, content: red kettle, importance: 0.1}
      expect: {json: {ok: true, affected: 0, total: 3, id: m1, duplicate: true, cut: false}}
  - mcp: {tool: memory.search, args: {query: red kettle, n_results: 0}, expect: {text: "- [13%] red kettle (m1)"}}
  - mcp:
      tool: memory.search
      args: {query: red kettle, n_results: 2}
      expect: {text: "- [13%] red kettle (m1)\n- [100%] blue kettle lid (m2)"}
  - mcp: {tool: memory.search, args: {query: green bicycle, n_results: 1}, expect: {text: "- [0%] green bicycle (m3)"}}
  - mcp:
      tool: memory.pin
      args: {action: pin, content: kettle}
      expect: {error_type: not_found, text: "give the id, or text from exactly one memory"}
  - mcp:
      tool: memory.pin
      args: {action: pin}
      expect: {error_type: not_found, text: "give the id, or text from exactly one memory"}
  - mcp:
      tool: memory.pin
      args: {action: pin, id: m1}
      from: Ada
      expect: {error_type: not_found, text: "give the id, or text from exactly one memory"}
  - mcp: {tool: memory.pin, args: {action: pin, content: green}, expect: {text: Pinned m3}}
  - mcp: {tool: memory.pin, args: {action: unpin, id: m3}, expect: {text: Unpinned m3}}
  - mcp: {tool: memory.update, args: {old: green, content: grey bicycle, metadata: {a: 1}}, expect: {text: Updated m3}}
  - mcp: {tool: memory.update, args: {id: m3, content: black bicycle, importance: 0.1}, expect: {text: Updated m3}}
  - mcp: {tool: memory.archive, args: {action: search}, expect: {error_type: invalid_arguments, text: query is required}}
  - mcp:
      tool: memory.archive
      args: {action: restore, id: m1}
      expect: {error_type: not_found, text: "give the id, or text from exactly one memory"}
  - mcp: {tool: memory.config, args: {action: update}, expect: {error_type: invalid_arguments, text: no setting was given}}
  - mcp:
      tool: memory.config
      args: {action: update, max_vectors: 9}
      from: Ada
      expect: {error_type: forbidden, text: only the owner may do that}
  - reboot: power
  - http:
      get: /api/mem/vector
      expect:
        json:
          mode: browse
          total: 3
          entries:
            - {id: m2, content: blue kettle lid, importance: 1, permanent: true, creator: false, source: mcp, space: owner, type: fact, ttlHours: 2160, tsHours: 492345}
            - {id: m1, content: red kettle, importance: 0.125, permanent: false, creator: true, source: mcp, space: owner, type: event, ttlHours: 12, tsHours: 492345}
            - id: m3
              content: black bicycle
              importance: 0.1
              permanent: false
              creator: false
              source: mcp
              space: owner
              type: fact
              ttlHours: -1
              tsHours: 492345
              metadata: {a: 1}
  - http: {get: "/api/mem/vector?limit=0&offset=1", expect: {json: {total: 3, entries: [{id: m1}]}}}
  - http: {get: "/api/mem/vector?limit=2&offset=-1", expect: {json: {entries: [{id: m2}, {id: m1}]}}}
  - http: {post: /api/mem/vector, json: {op: permanent, id: m3}, expect: {json: {ok: true, affected: 1, total: 3}}}
  - http: {post: /api/mem/vector, json: {op: temporary, id: m2}, expect: {json: {ok: true, affected: 1, total: 3}}}
  - http: {post: /api/mem/vector/flush, json: {keep_permanent: true}, expect: {json: {ok: true, affected: 2, total: 1}}}
  - http: {post: /api/mem/vector/flush, json: {keep_permanent: false}, expect: {json: {ok: true, affected: 1, total: 0}}}
