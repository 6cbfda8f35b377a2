title: Reinforcement Learning, Final Examination
time: 2 hours
instructions: Answer **all** questions. You may use a calculator.
questions:
  - {family: [bellman.concepts, policies.concepts, dp.concepts], points: 5}
  - {family: model-free.concepts, points: 5}
  - {family: [bandits.ucb, bandits.thompson, bandits.softmax], points: 8}
  - {family: [returns.trajectory, returns.inverse, returns.periodic], points: 6}
  - {family: [bellman.model, bellman.matrix, bellman.symbolic], points: 9}
  - {family: [policies.optimal, policies.gamma-threshold, policies.compare], points: 9}
  - {family: [dp.value-iteration, dp.policy-iteration, dp.contraction], points: 9}
  - {family: [model-free.monte-carlo, model-free.mc-control], points: 8}
  - {family: [model-free.td, model-free.batch], points: 8}
  - {family: [model-free.lambda-return, model-free.traces], points: 8}
  - {family: [model-free.sarsa, model-free.q-learning], points: 9}
  - {family: model-free.importance-sampling, points: 8}
  - {family: [model-free.actor-critic, model-free.conditioning], points: 8}
