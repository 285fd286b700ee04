name: A reminder outlives a power cut, and comes once
device:
  settings: {remindersMax: 1}
probes:
  - mcp: {tool: reminder.list}
steps:
  - mcp: {tool: reminder.add, args: {text: Water the fern, minutes: 90}}
  - mcp:
      tool: reminder.add
      args: {text: One too many, minutes: 5}
      expect: {error: true, text: too many reminders}
  - reboot: power
  - {wait: 89m, expect: {sent: []}}
  - {wait: 2m, expect: {sent: [{text: "Reminder: Water the fern"}]}}
  - reboot: power
  - {wait: 1m, expect: {sent: []}}
