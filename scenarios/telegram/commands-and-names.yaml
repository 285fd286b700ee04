name: Only a command with a plain name after its @ is another bot's
steps:
  - turn: {say: "mail a@other_bot", expect: {reply: "mail a@other_bot"}}
  - turn: {say: "/path/a@other_bot", expect: {reply: "/path/a@other_bot"}}
  - turn: {say: "/a@other.example", expect: {reply: "/a@other.example"}}
  - turn: {say: "/a b@other_bot", expect: {reply: "/a b@other_bot"}}
  - turn: {say: "/a@Other-9_bot\nmore", expect: {outcome: ignored}}
  - turn: {say: Answered, llm: {reply: Mine}}
  - turn: {say: Mine, edited: true, llm: {reply: Edited}, expect: {reply: Edited}}
