name: Either service message of a migration is enough, and a stranger's is not kept
device: {allow: [-100, -200]}
steps:
  - telegram: {update: {message: {message_id: 1, date: 1, chat: {id: -1001, type: supergroup}, migrate_from_chat_id: -100}}}
    expect: {log: {contains: chat -100 has moved to -1001}}
  - telegram: {update: {message: {message_id: 2, date: 1, chat: {id: -200, type: group}, migrate_to_chat_id: -1002}}}
    expect: {log: {contains: chat -200 has moved to -1002}}
  - telegram: {update: {message: {message_id: 3, date: 1, chat: {id: -300, type: group}, migrate_to_chat_id: -1003}}}
    expect: {log: {contains: not on the allow-list, not_contains: has moved}}
