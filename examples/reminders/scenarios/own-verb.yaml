name: A reminder is delivered when it is due
steps:
  - remind: {text: Tea is ready, minutes: 4}
    expect: {sent: [{text: "Reminder: Tea is ready"}]}
