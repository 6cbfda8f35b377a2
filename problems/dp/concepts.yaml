title: "Concepts: dynamic programming"
source: Sutton and Barto, chapter 4
pick: 4
minutes: 4
statement: Every MDP here is finite, and $\gamma < 1$.
questions:
  - id: never-worse
    group: improve
    prompt: A policy that is greedy with respect to $v_\pi$ is never worse than $\pi$, in any state.
    key: true
    why: >-
      This is the policy improvement theorem. Taking the greedy action once and then following $\pi$
      is no worse than $\pi$, and nor is doing so again at each later step.

  - id: better-everywhere
    group: improve
    prompt: >-
      If $\pi$ is not optimal, one greedy improvement step raises its value in each state where that
      value is below $v_*$.
    key: false
    why: >-
      It raises the value in at least one state, and lowers it in none. Other states may have to
      wait for later rounds.
    counterexample: >-
      Let $\gamma = 1/2$. In $A$, quitting pays $1$, and going on pays $0$ and leads to $B$. In $B$,
      quitting pays $0$, and finishing pays $8$. Let $\pi$ quit in both. One step changes only $B$,
      so $A$ keeps the value $1$, though $v_*(A) = 4$.

  - id: sweeps-end
    group: finite
    prompt: Value iteration from $V_0 = 0$ always reaches $v_*$ exactly, after finitely many sweeps.
    key: false
    why: >-
      In general it reaches $v_*$ only in the limit. In practice it is stopped when a sweep changes
      little.
    counterexample: >-
      One state leads to itself with reward $1$, and $\gamma = 1/2$. The sweeps give $1$, $3/2$,
      $7/4$ and so on. Each halves the gap to $v_* = 2$, and none closes it.

  - id: rounds-end
    group: finite
    prompt: >-
      Policy iteration, with exact evaluation and keeping the old action on a tie, always stops
      after finitely many rounds.
    key: true
    why: >-
      Each change gives a strictly better policy, so none comes twice, and there are finitely many
      deterministic policies. Without the rule for ties, it could switch between equally good ones
      for ever.

  - id: in-place-same
    group: order
    prompt: >-
      From the same values, one in-place sweep of policy evaluation gives the same result as one
      synchronous sweep.
    key: false
    why: >-
      An in-place sweep uses each new value at once, so its result depends on the order of the
      states. Both kinds converge to the same $v_\pi$.
    counterexample: >-
      $A$ pays $4$ and ends the episode, and $B$ pays $0$ and leads to $A$. Let $\gamma = 1/2$,
      start from $0$, and update $A$ first. A synchronous sweep gives $V(B) = 0$, and an in-place
      sweep $V(B) = 2$.

  - id: any-start
    group: contraction
    prompt: >-
      Value iteration converges to $v_*$ from any starting values, with terminal states held at $0$.
    key: true
    why: >-
      Each sweep multiplies the largest error by $\gamma$ or less. The start affects only how many
      sweeps are needed.

  - id: steady-greedy
    group: early
    prompt: >-
      In value iteration, if the greedy policy is the same after two successive sweeps, then it is
      optimal.
    key: false
    why: >-
      News of a distant reward travels one step in each synchronous sweep, so the greedy policy can
      stand still and then change. A stable policy proves optimality only when its values are exact.
    counterexample: >-
      Let $\gamma = 1/2$. In $A$, quitting pays $1$, and going on starts a path that pays $0$, $0$,
      $0$, $16$. Sweep synchronously from $0$. Quitting is greedy for both $V_1$ and $V_2$, but
      going on is worth $2$.

  - id: policy-first
    group: early
    prompt: >-
      In value iteration, the greedy policy can be optimal while the values are still far from
      $v_*$.
    key: true
    why: >-
      The greedy policy depends only on which action comes out on top. That is often settled long
      before the numbers are.

  - id: iterates-are-values
    group: finite
    prompt: >-
      A table $V_k$ that value iteration makes is always the value function $v_\pi$ of some policy
      $\pi(a \mid s)$.
    key: false
    why: >-
      From $V_0 = 0$, synchronous sweeps give the best expected return over just $k$ steps. It is
      policy iteration whose tables are the true values of policies.
    counterexample: >-
      One state has one action, which leads back to it with reward $1$, and $\gamma = 1/2$. From
      $0$, one sweep gives $V_1 = 1$. The only policy has the value $2$.

  - id: two-algorithms
    group: algorithms
    prompt: What does policy iteration do that value iteration does not?
    key: It evaluates each policy fully before improving it.
    wrong:
      - It learns from sampled episodes in place of a model.
      - It takes a maximum over actions to improve its choices.
      - It escapes local optima by trying several policies.
    why: >-
      Both use a model, both maximize over actions, and both approach $v_*$. Value iteration cuts
      each evaluation down to a single sweep.

  - id: why-generalized
    group: gpi
    prompt: In "generalized policy iteration", what does *generalized* mean?
    key: Evaluation and improvement may be interleaved in steps of any size.
    wrong:
      - Values learned in some states are carried over to similar states.
      - The policy that is found is optimal for a whole family of tasks.
      - The states and actions may be continuous as well as discrete ones.
    why: >-
      Neither process has to finish before the other runs, and either may touch only a few states.
      So the idea covers value iteration, Monte Carlo control and SARSA too.

  - id: both-stable
    group: improve
    prompt: >-
      In generalized policy iteration, neither exact evaluation nor greedy improvement changes
      anything any more. What follows?
    key: The policy and the values are both optimal.
    wrong:
      - The policy is optimal, but the values may not be.
      - The values are optimal, but the policy may not be.
      - Both may be stuck at a poor local optimum.
    why: >-
      The values are those of the policy, and the policy is greedy for them. Together these are the
      Bellman optimality equation, whose only solution is $v_*$.

  - id: which-prediction
    group: problems
    prompt: Which of these is a prediction problem, as Sutton and Barto use the word?
    key: Finding the expected return of a given policy from each state.
    wrong:
      - Finding a policy with the greatest expected return from each state.
      - Finding the probability of each next state from sampled steps.
      - Finding the action that a given agent is most likely to take next.
    why: >-
      Prediction is finding the values of a fixed policy. Finding the best policy is control, and
      estimating transition probabilities is learning a model.

  - id: what-dp-needs
    group: algorithms
    prompt: Which of these must value iteration be given?
    key:
      - The transition probabilities.
      - The expected rewards.
      - The discount.
    wrong:
      - A policy to start from.
      - A step size.
    why: >-
      It computes expected updates from a model, so it needs no samples and no step size. It keeps
      only values, and a policy is read from them at the end.

  - id: best-policy-problem
    group: problems
    prompt: >-
      Sutton and Barto call finding the values of a given policy the prediction problem. They call
      finding an optimal policy the ____ problem.
    key: [control, control problem, optimal control, optimal control problem, policy optimization,
      policy optimisation]
    confusions: [planning, evaluation, improvement, policy improvement, prediction]
    why: >-
      Control methods usually solve prediction problems along the way. *Planning* is another
      distinction: it means using a model, for either problem.

  - id: shrinks-distance
    group: contraction
    prompt: >-
      A synchronous sweep multiplies the largest difference between any two value tables by $\gamma$
      or less. A map with this property is called a ____.
    key: [contraction, contraction mapping, contraction map, contraction operator, contractive,
      contractive map, contractive mapping, contractive operator, contracting, contracting map,
      gamma-contraction, γ-contraction, gamma-contraction mapping, γ-contraction mapping,
      max-norm contraction, strict contraction]
    confusions: [projection, fixed point, convergence, backup]
    why: >-
      A contraction has exactly one fixed point, and repeating it leads there from any start. After
      $k$ sweeps, the largest error is at most $\gamma^k$ times the first.

  - id: guess-from-guess
    prompt: >-
      Updating the estimate of one state's value from the estimates of other states' values is
      called ____.
    key: [bootstrapping, bootstrap, a bootstrap update, bootstrapped, a bootstrapped update,
      a bootstrapping update]
    confusions: [sampling, backtracking, sweeping, boosting]
    why: >-
      Dynamic programming and TD methods bootstrap. Monte Carlo methods do not: their backups use
      whole returns, with no estimate in them.

  - id: other-half
    group: gpi
    prompt: >-
      Policy iteration alternates two steps. One is policy evaluation, and the other is policy ____.
    key: [improvement, policy improvement, improvement step, greedy improvement,
      greedy policy improvement, improving, improve, greedification, extraction, policy extraction]
    confusions: [iteration, evaluation, prediction, control, gradient]
    why: >-
      Evaluation makes the values fit the policy. Improvement makes the policy greedy for the
      values, after which the values no longer fit.

  - id: three-words
    group: gpi
    prompt: Explain what each word of "generalized policy iteration" refers to.
    key: >-
      "Policy" is the rule for acting, which is evaluated to get its values, and improved by making
      it greedy for them. "Iteration" means that these two steps repeat until neither changes
      anything. "Generalized" means that they may be interleaved in any way, and that each may be
      partial or approximate.
    rubric: [evaluated, improved, repeat, interleaved, partial]
    why: >-
      Policy iteration runs each step to the end, and value iteration does one sweep of evaluation.
      SARSA updates one value at a time. All fit the same pattern.

  - id: compare-algorithms
    group: algorithms
    prompt: >-
      Compare policy iteration with value iteration: what does one round of each do, and when does
      each stop?
    key: >-
      A round of policy iteration is a full evaluation and then a greedy improvement, and it stops
      when the policy is stable. A round of value iteration is one sweep with a maximum over
      actions. It converges in the limit, so it is stopped when the change in the values is small.
    rubric: [full evaluation, policy is stable, one sweep, maximum over actions,
      change in the values is small]
    why: Policy iteration tends to need a few costly rounds, and value iteration many cheap ones.
