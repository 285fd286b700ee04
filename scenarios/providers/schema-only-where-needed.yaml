name: A custom host that takes a schema finds none in its prompt
device: {provider: custom}
steps:
  - turn:
      say: Hello.
      expect: {request: {response_format: {type: json_schema}}, prompt: {not_contains: '"required":'}}
  - chat: {say: Hello., expect: {request: {not_contains: [response_format, '"required":']}}}
