name: The dashboard arrives in one answer, with its style and its script
steps:
  - http: {get: /, expect: {text: {contains: ["<title>Nimbus</title>", "<style>:root", '<script>"use strict"']}}}
