title: Reinforcement Learning, Midterm
time: 75 minutes
instructions: Answer **all** questions. You may use a calculator.
questions:
  - {family: [returns.concepts, bellman.concepts, policies.concepts, dp.concepts], points: 8, count: 2}
  - {family: [bandits.estimates, bandits.epsilon-greedy, bandits.explored], points: 10}
  - {family: [returns.episodic, returns.continuing, returns.periodic], points: 10}
  - {family: [returns.closed-form, returns.shift, returns.expected], points: 10}
  - {family: [bellman.write, bellman.backup, bellman.q-and-v], points: 12}
  - {family: [bellman.system, bellman.acyclic], points: 14}
  - {family: [policies.optimal, policies.gamma-threshold, policies.reward-threshold], points: 14}
  - {family: [dp.value-iteration, dp.policy-iteration, dp.gpi], points: 14}
