name: A rich message is read as text
steps:
  - turn:
      rich:
        - {type: heading, size: 1, text: Plan}
        - type: paragraph
          text: ["Water ", {type: bold, text: {type: italic, text: "the \"ferns\""}}, " at ", {type: url, text: noon, url: "https://example.org"}]
        - type: list
          items:
            - {label: "1.", blocks: [{type: paragraph, text: Rinse}]}
            - {label: "2.", blocks: [{type: paragraph, text: Repeat}]}
        - type: table
          cells:
            - [{text: Fern, align: left}, {text: daily, align: left}]
            - [{text: Cactus, align: left}, {text: never, align: left}]
        - {type: photo, photo: [{file_id: x}], caption: {text: Åsa's shelf}}
      say: |-
        Plan
        Water the "ferns" at noon (https://example.org)
        1. Rinse
        2. Repeat
        Fern | daily
        Cactus | never
        Åsa's shelf
      llm: {reply: Will do.}
      expect: {reply: Will do.}
