name: What comes after the first megabyte of an update is passed over
requires: [virtual_time]
steps:
  - telegram:
      update: {message: {chat: {id: 5000000001}, text: Read this, padding: !repeat [x, 1100000]}}
    expect: {sent: [{text: Read this}]}
