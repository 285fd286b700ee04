name: The manifest lists the hardware that the port reports
steps:
  - turn: {say: Hi, llm: {reply: x}, expect: {prompt: {contains: "Light ring: present\nScreen: present\nMicrophone: absent\nSpeaker: absent\nBattery: absent"}}}
