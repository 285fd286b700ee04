name: The dashboard's routes browse, search, pin, delete, de-duplicate and flush
device:
  memories:
    - {content: Plums ripen late, importance: 0.2}
    - {content: Pears ripen early, importance: 0.9}
    - {content: plums ripen late!, importance: 0.6}
    - {content: Figs need sun}
steps:
  - http:
      get: /api/mem/vector?limit=2&offset=1
      expect: {json: {mode: browse, total: 4, entries: [{id: m3}, {id: m4}]}}
  - http:
      get: /api/mem/vector?query=figs&limit=1
      expect: {json: {mode: search, entries: [{id: m4, distance: {max: 0.5}}]}}
  - http: {post: /api/mem/vector/dedupe, expect: {json: {affected: 1, total: 3}}}
  - http: {post: /api/mem/vector, form: {op: delete, id: m1}, expect: {status: 404}}
  - http: {post: /api/mem/vector, form: {op: delete, id: m4}}
  - http: {post: /api/mem/vector, form: {op: permanent, id: m3}}
  - http: {post: /api/mem/vector, json: {op: add, content: I wrote this myself, importance: 1}}
  - http:
      get: /api/mem/vector
      expect: {json: {entries: [{creator: true, source: web}, {id: m2}, {id: m3, permanent: true}]}}
  - http: {post: /api/mem/vector/flush?keep_permanent, expect: {json: {affected: 2, total: 1}}}
  - http: {post: /api/mem/vector, form: {op: flush}, expect: {status: 400}}
  - http: {post: /api/mem/vector, form: {op: flush, confirm: DELETE}, expect: {json: {total: 0}}}
  - reboot: power
  - http: {get: /api/mem/stats, expect: {json: {vectors: 0, dbBytes: 14}}}
