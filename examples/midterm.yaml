title: Reinforcement Learning and Learning Theory, Midterm
time: 45 minutes
paper: A4
instructions: |
  Answer **all** questions. You may use a calculator, but no notes.
  A mistake costs once: later parts that build on it correctly still earn their points.
conventions:
  sweep: synchronous
  sides: two-sided
questions:
  - family: returns.continuing
    points: 8
    givens: {gamma: 0.5}
  - family: bellman.system
    points: 10
  - family: policies.optimal
    points: 9
  - family: dp.value-iteration
    points: 9
  - family: bounds.sample-size
    points: 7
  - family: growth.function
    points: 7
