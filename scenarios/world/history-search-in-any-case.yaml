name: A search of the history ignores case beyond ASCII
steps:
  - turn: {say: Åsa met ИВАН in Łódź., llm: {reply: Nice.}}
  - http: {get: "/api/mem/episodic?text=%C3%A5sa+%D0%B8%D0%B2%D0%B0%D0%BD+%C5%81%C3%93D%C5%B9", expect: {json: {total: 1}}}
  - http: {get: "/api/mem/episodic?text=%C3%A4sa", expect: {json: {total: 0}}}
