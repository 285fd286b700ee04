name: Only the whole token passes, with nothing missing and nothing added
steps:
  # "open-sesame" in base64.
  - serial: {send: SET webTok b3Blbi1zZXNhbWU=, expect: SET webTok}
  - http: {get: /api/state, token: open-sesame}
  - http: {get: /api/state, token: open-sesam, expect: {status: 401}}
  - http: {get: /api/state, token: open-sesame1, expect: {status: 401}}
  - http: {get: /api/state, token: null, headers: {Authorization: Bearer open-sesame}}
  - http:
      get: /api/state
      token: null
      headers: {Authorization: Bearer open-sesame1}
      expect: {status: 401}
