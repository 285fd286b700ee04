name: Chunked and dripping answers are read whole
steps:
  - fault: {service: responses, network: chunked}
  - fault: {service: embeddings, network: dripping}
  - turn:
      say: The gate code is 7741.
      llm: {reply: Kept., mem_write: [{content: The gate code is 7741}]}
      expect: {reply: Kept.}
  - fault: {service: responses, network: dripping}
  - turn:
      say: What is the gate code?
      llm: {reply: It is 7741.}
      expect: {reply: It is 7741., prompt: {contains: "%] The gate code is 7741"}}
