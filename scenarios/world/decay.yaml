name: Importance decays once a day, down to 0.01, except in permanent facts
device:
  memories:
    - {content: Permanent, importance: 0.9, permanent: true}
    - {content: Ordinary, importance: 0.8}
    - {content: From the owner, importance: 0.02, creator: true}
steps:
  - clock: +1d
  - http:
      get: /api/mem/vector
      expect: {json: {entries: [{importance: 0.9}, {importance: 0.76}, {importance: 0.019}]}}
  # Neither a restart nor the rest of the day repeats it, and a jump of days counts once.
  - reboot: power
  - clock: +2h
  - http: {put: /api/mem/config, json: {decay_factor: 0.5}}
  - clock: +5d
  - http:
      get: /api/mem/vector
      expect: {json: {entries: [{importance: 0.9}, {importance: 0.38}, {importance: 0.01}]}}
