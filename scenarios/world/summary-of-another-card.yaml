name: After a boot without the card, the first turn is not shown the summary of its messages
steps:
  - turn: {say: !repeat [a, 900], llm: {reply: !repeat [b, 900]}}
  - turn: {say: !repeat [c, 900], llm: {reply: !repeat [d, 900]}, summary: They traded letters.}
  - turn: {say: Go on., expect: {prompt: {contains: They traded letters.}}}
  - card: remove
  - reboot: power
  - turn: {say: First without it., llm: {reply: One.}, expect: {prompt: {not_contains: They traded letters.}}}
