name: The prompt, the request and the parsed turn are as stored
# After an intended change: nimbus-emu run scenarios/turn/snapshots.yaml --update-snapshots
steps:
  - turn:
      say: The bike lock is in the hall.
      llm: {reply: Noted., memory: Talking about the bike, mem_write: [{content: The lock is in the hall}]}
      expect:
        request: {snapshot: snapshots/first-request.json}
        turn: {snapshot: snapshots/first-turn.json}
  - turn:
      say: Where is the lock?
      llm: {reply: In the hall.}
      expect:
        prompt: {snapshot: snapshots/second-prompt.txt}
