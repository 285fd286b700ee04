name: Each section of the bulletin's input has its ten best facts
device:
  allow: [Ada]
  settings: {cortexInterval: 604800}
  memories:
    - {content: oldest but vital, importance: 0.9, age: 20h}
    - {content: aa, age: 11h, importance: 0.2}
    - {content: bb, age: 10h}
    - {content: cc, age: 9h}
    - {content: dd, age: 8h}
    - {content: ee, age: 7h}
    - {content: ff, age: 6h}
    - {content: gg, age: 5h}
    - {content: hh, age: 4h}
    - {content: ii, age: 3h}
steps:
  - mcp: {tool: memory.write, args: {content: walk daily, type: goal, importance: 0.3}}
  - mcp: {tool: memory.write, args: {content: a guest secret, importance: 1}, from: Ada}
  - http: {post: /api/orch, json: {cortexOn: 1, cortexWords: 20}}
  - wait: 10s
  - bulletin:
      refresh: true
      llm: !repeat [b, 201]
      expect:
        prompt: {matches: ' 20\.$'}
        input: "[BULLETIN]\n## Recent\n- walk daily\n- ii\n- hh\n- gg\n- ff\n- ee\n- dd\n- cc\n- bb\n- aa\n\
          ## Important\n- oldest but vital\n- ii\n- hh\n- gg\n- ff\n- ee\n- dd\n- cc\n- bb\n- walk daily\n\
          ## Goals\n- walk daily"
  - http: {get: /api/cortex, expect: {json: {bulletin: {length: 200}, lastBulletin: ok}}}
