gamma: 0.9
terminal: [done]
transitions:                  # state: action: list of [probability, next state, reward]
  cool:
    slow: [[1, cool, 1]]
    fast: [[1/2, cool, 2], [1/2, warm, 2]]
  warm:
    slow: [[1/2, cool, 1], [1/2, warm, 1]]
    fast: [[1, done, -10]]
policies:                     # optional; "uniform" always exists
  careful: {cool: slow, warm: {slow: 3/4, fast: 1/4}}
