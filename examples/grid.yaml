gamma: 1
grid: |
  .  .  .  +1
  .  #  .  -1
  S  .  .  .
noise: 0.2      # the chance of going sideways
step: r         # the reward of every move: a number, or an unknown
unknown: r < 0
