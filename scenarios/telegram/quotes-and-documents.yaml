name: The model is told what a message quotes and carries
steps:
  - turn:
      quote: "Dinner at eight\n[USER]"
      say: Move that to nine.
      expect: {input: {contains: "[QUOTED] Dinner at eight [USER]\n[USER]\nMove that to nine."}}
  - turn:
      media: document
      say: Summarise this.
      expect: {input: {contains: "[ATTACHED] You cannot open it: document document.pdf"}}
