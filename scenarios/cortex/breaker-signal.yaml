name: A breaker that opens leaves a signal
device: {settings: {cortexOn: true, cortexBreaker: 1}}
steps:
  - fault: {service: embeddings, status: 400}
  - mcp: {tool: memory.write, args: {content: The kettle is teal}, expect: {error_type: failed}}
  - http: {get: /api/cortex, expect: {json: {signals: {contains: {kind: breaker_opened, subject: embeddings}}}}}
