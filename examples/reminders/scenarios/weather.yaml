name: The weather comes from our own host, and its failures are named
services:
  api.weather.example:
    - {get: /v1/now, json: {celsius: 21}, times: 1}
    - {get: /v1/now, json: {celsius: 4}, delay: 2s}
steps:
  - mcp: {tool: weather.now, expect: {text: 21 degrees}}
    expect: {requests: [{host: api.weather.example, path: /v1/now}]}
  - fault: {service: api.weather.example, status: 503}
  - mcp: {tool: weather.now, expect: {error: true, text: HTTP 503}}
  - route: {api.weather.example: bad_certificate}
  - mcp: {tool: weather.now, expect: {error: true, text: TLS failed}}
  - route: {api.weather.example: up}
  - mcp: {tool: weather.now, expect: {text: 4 degrees}}
