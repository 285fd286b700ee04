name: Adding a fact says whether it was new, and whether it was cut
steps:
  - http: {post: /api/mem/vector, json: {op: add, content: The kettle is teal}, expect: {json: {affected: 1, id: m1, duplicate: false, cut: false}}}
  - http: {post: /api/mem/vector, json: {op: add, content: the kettle is teal}, expect: {json: {affected: 0, id: m1, duplicate: true}}}
  - http: {post: /api/mem/vector, json: {op: add, content: !repeat [x, 1201]}, expect: {json: {affected: 1, cut: true}}}
  - http: {post: /api/mem/vector, json: {op: add, content: "  "}, expect: {status: 400}}
