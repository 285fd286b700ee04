name: The request asks for the whole turn contract, strictly
steps:
  - turn:
      say: Hello.
      llm: {reply: Hello.}
      expect:
        request:
          model: gpt-6.1-terra
          store: false
          text:
            format:
              type: json_schema
              name: orch_turn
              strict: true
              schema:
                required:
                  [reply, memory, ask, device, mem_write, mem_query, session_ops, scratchpad]
                properties:
                  device: {items: {anyOf: {length: 6}}}
                  mem_write: {items: {required: [content, importance, permanent, ttl, type]}}
                  scratchpad: {required: [active, short, mid, long]}
                  session_ops:
                    items:
                      required: [op, id, task, provider, model, skill, name, project, attach]
                      properties: {op: {enum: [spawn, terminate]}}
