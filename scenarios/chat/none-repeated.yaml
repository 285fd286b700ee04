name: An exchange among the recent ones is not shown again as a similar one
steps:
  - chat: {say: The kettle is teal}
  - chat: {say: The kettle is teal, expect: {prompt: {contains: RECENT, not_contains: SIMILAR}}}
