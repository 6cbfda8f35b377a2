title: Learning Theory, Midterm
time: 75 minutes
instructions: Answer **all** questions. You may use a calculator.
questions:
  - {family: [perceptron.concepts, bounds.concepts, growth.concepts], points: 8, count: 2}
  - {family: [perceptron.pla, perceptron.pocket, perceptron.mistake-bound], points: 12}
  - {family: [bounds.hoeffding, bounds.union, bounds.no-free-lunch], points: 12}
  - {family: [bounds.sample-size, bounds.finite-class, bounds.test-set], points: 12}
  - {family: [growth.dichotomies, growth.shatter], points: 12}
  - {family: [growth.function, growth.break-point, growth.possible], points: 12}
  - {family: [growth.bounding-table, growth.bounding-sum, growth.construct], points: 12}
  - {family: [bounds.vc, bounds.vc-sample-size], points: 12}
