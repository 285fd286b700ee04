name: A command for another bot is ignored
device: {allow: [kitchen]}
steps:
  - turn: {group: kitchen, say: /roll@dice_bot 2d6, expect: {outcome: ignored, log: {contains: another bot}}}
  - turn: {group: kitchen, say: /roll@Nimbus_Emu_Bot 2d6, llm: {reply: Seven.}, expect: {reply: Seven.}}
  - turn: {say: /tmp/a@b is a path, llm: {reply: It is.}, expect: {reply: It is.}}
