title: Quiz
time: 15 minutes
questions:
  - {family: [returns.concepts, bellman.concepts, policies.concepts], points: 5}
  - {family: [returns.episodic, returns.continuing], points: 7}
  - {family: [bellman.q-and-v, policies.greedy], points: 8}
