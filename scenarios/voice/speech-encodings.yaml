name: Mistral's audio is decoded from JSON, and an answer without any sends none
device: {settings: {ttsOn: true}}
requires: [virtual_time]
services:
  api.telegram.org: []
  api.mistral.ai:
    - post: /v1/audio/speech
      times: 1
      request: {model: voxtral-mini-tts-latest, input: One, voice_id: en_paul_neutral, response_format: mp3}
      text: '{"a":"audio","":"audio_data2","audio_data" : "QVph\nejA5\r\nfn5+Pz8\/QQ==","b":"QQ"}'
    - {post: /v1/audio/speech, times: 1, text: '{"audio_data":"QQ'}
    - {post: /v1/audio/speech, times: 1, text: '{"audio_data":"QUFB*"}'}
    - {post: /v1/audio/speech, times: 1, text: '{"audio_data":"QUFB\t"}'}
    - {post: /v1/audio/speech, times: 1, text: '{"audio_data":""}'}
steps:
  - turn: {say: One}
    expect: {requests: {contains: {text: {contains: "\r\n\r\nAZaz09~~~???A\r\n--"}}}}
  - turn: {say: Two}
    expect: {sent: [{kind: text}], log: {contains: no audio in the answer}}
  - turn: {say: Three}
    expect: {sent: [{kind: text}], log: {contains: not sent}}
  - turn: {say: Four}
    expect: {sent: [{kind: text}], log: {contains: not sent}}
  - turn: {say: Five}
    expect: {sent: [{kind: text}], log: {contains: no audio in the answer}}
