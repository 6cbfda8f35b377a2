title: "Concepts: optimal policies"
source: Sutton and Barto, sections 3.6 and 4.2
pick: 4
minutes: 4
statement: Every MDP here is finite, and $\gamma < 1$ unless a part says otherwise.
questions:
  - id: greedy-on-v-pi
    group: improve
    prompt: For any policy $\pi$, a policy that is greedy with respect to $v_\pi$ is optimal.
    key: false
    why: >-
      It is only sure to be at least as good as $\pi$. It looks one step ahead, and then trusts
      values that assume $\pi$ is followed.
    counterexample: >-
      Let $\gamma = 1/2$. In $A$, quitting pays $1$, and going on pays $0$ and leads to $B$. In $B$,
      quitting pays $0$, and finishing pays $8$. Let $\pi$ quit in both. The greedy policy still
      quits in $A$ and earns $1$, but $v_*(A) = 4$.

  - id: greedy-on-own
    group: improve
    prompt: A policy $\pi$ that is greedy with respect to its own values $v_\pi$ is optimal.
    key: true
    why: >-
      Then $v_\pi(s) = \max_a q_\pi(s, a)$ in every state, which is the Bellman optimality equation.
      With $\gamma < 1$, its only solution is $v_*$.

  - id: greedy-undiscounted
    group: greedy-star
    prompt: >-
      With $\gamma = 1$ and $v_*$ finite, every policy that is greedy with respect to $v_*$ is
      optimal.
    key: false
    why: >-
      Without discounting, delay costs nothing. So an action that only puts off the reward can tie
      for best, and a policy may take it for ever.
    counterexample: >-
      In one state, waiting pays $0$ and stays there, and leaving pays $1$ and ends the episode.
      Both have $q_* = 1$, so waiting for ever is greedy. It earns $0$.

  - id: greedy-discounted
    group: greedy-star
    prompt: >-
      With $\gamma < 1$, every policy that is greedy with respect to $v_*$ is optimal, however it
      breaks ties.
    key: true
    why: >-
      $v_*$ already counts all later rewards, so looking one step ahead is enough. Such a policy's
      Bellman equation is solved by $v_*$, and with $\gamma < 1$ it has no other solution.

  - id: optimal-not-random
    group: ties
    prompt: A policy that picks at random between two actions in some state is never optimal.
    key: false
    why: When several actions tie for the greatest $q_*$, any mix of them is optimal.
    counterexample: >-
      Two actions end the episode, and both pay $3$. Picking each with probability $1/2$ earns $3$,
      which is $v_*$.

  - id: no-dice-needed
    group: ties
    prompt: >-
      There is always an optimal policy that uses no randomness, even when the transitions are
      random.
    key: true
    why: >-
      In each state, pick one action of greatest $q_*$. A mix of actions earns an average of their
      values, which cannot beat the best of them.

  - id: count-policies
    group: count
    prompt: An MDP with $n$ states, and $m$ actions in each, has $n^m$ deterministic policies.
    key: false
    why: >-
      Each of the $n$ states has its own choice among $m$ actions, which gives $m^n$. In general,
      multiply the numbers of actions of all the states.
    counterexample: >-
      With $3$ states and $2$ actions in each, there are $2 \cdot 2 \cdot 2 = 8$ policies, not $9$.

  - id: best-everywhere
    group: order
    prompt: Some single policy has the greatest possible value in all the states at once.
    key: true
    why: >-
      States do not compete: acting better in one state cannot lower the value of another. So the
      best policy does not depend on where the agent starts.

  - id: any-gamma
    prompt: A policy that is optimal for one $\gamma < 1$ is optimal for every $\gamma < 1$.
    key: false
    why: >-
      The discount is part of the task. It sets how a small reward soon compares with a large one
      later.
    counterexample: >-
      One route pays $1$ and ends. Another pays $0$, then $2$, and ends. At $\gamma = 1/4$ the
      second is worth $1/2$, and loses. At $\gamma = 3/4$ it is worth $3/2$, and wins.

  - id: splice-optimal
    group: count
    prompt: >-
      Following one optimal policy in some states, and another optimal policy in the rest, gives an
      optimal policy.
    key: true
    why: >-
      Each takes only actions of greatest $q_*$, and so does the spliced policy. With $\gamma < 1$,
      that is all that an optimal policy needs.

  - id: any-two-compare
    group: order
    prompt: Of two policies, one always has a value at least as great as the other's in every state.
    key: false
    why: >-
      Each may be the better one in different states. Then neither is at least as good as the other.
    counterexample: >-
      In each of the states $A$ and $B$, both actions end the episode. Left pays $3$ in $A$ and $0$
      in $B$, and right pays $1$ in both. Always going left has the values $(3, 0)$, and always
      going right $(1, 1)$.

  - id: count-optimal
    group: count
    prompt: >-
      An MDP has three states. The numbers of actions that attain $\max_a q_*(s, a)$ in them are
      $2$, $2$ and $3$. How many deterministic policies have the value $v_*$ in every state?
    key: $12$
    wrong:
      - $7$
      - $3$
      - $27$
    why: >-
      Any best action in one state goes with any best action in another, so the numbers multiply:
      $2 \cdot 2 \cdot 3 = 12$.

  - id: act-without-model
    group: lookahead
    prompt: >-
      An agent does not know the transition probabilities. Which one table is enough for it to act
      optimally in any MDP?
    key: $q_*(s, a)$, for every state and action.
    wrong:
      - $v_*(s)$, for every state that can be reached.
      - $r(s, a)$, for every state and action.
      - $q_\pi(s, a)$, for the uniformly random $\pi$.
    why: >-
      With $q_*$ it just picks the largest entry for its state. To use $v_*$ it must know where each
      action leads, and what it pays.

  - id: at-least-as-good
    group: order
    prompt: What does it mean that the policy $\pi$ is at least as good as the policy $\pi'$?
    key: $v_\pi(s) \ge v_{\pi'}(s)$ in every state $s$.
    wrong:
      - $v_\pi(s) \ge v_{\pi'}(s)$ in at least one state $s$.
      - $v_\pi(s) \ge v_{\pi'}(s)$ on average over the states.
      - No run of $\pi$ earns less than any run of $\pi'$.
    why: >-
      Policies are compared by expected return, state by state. If each is better in some state,
      neither is at least as good as the other.

  - id: what-is-unique
    group: ties
    prompt: Which of these are unique in every MDP?
    key:
      - The optimal state-value function.
      - The optimal action-value function.
    wrong:
      - The optimal policy.
      - The optimal action in the start state.
      - The return of an episode under an optimal policy.
    why: >-
      Ties can give many optimal actions and policies, but all share the same $v_*$ and $q_*$. A
      return is random, and only its mean is fixed.

  - id: greedy-action
    group: lookahead
    prompt: An action is greedy with respect to the state values $V$. What does it maximize?
    key: The expectation of $R_{t+1} + \gamma V(S_{t+1})$.
    wrong:
      - The expectation of $V(S_{t+1})$.
      - The expectation of $R_{t+1} + \gamma V(S_t)$.
      - The largest possible $R_{t+1} + \gamma V(S_{t+1})$.
    why: >-
      Both the reward on the way and the value of the next state count, averaged over what may
      happen. Heading for the best next state can cost more than it gains.

  - id: takes-the-max
    prompt: >-
      A policy that, in every state, takes an action of greatest estimated value $Q(s, a)$ is said
      to be ____ with respect to $Q$.
    key: [greedy, a greedy policy, greedy with respect to Q, purely greedy, acting greedily,
      greedily]
    confusions: [optimal, epsilon-greedy, e-greedy, ε-greedy, soft]
    why: >-
      *Greedy* is relative to some values, which may be wrong. *Optimal* means that no policy has a
      greater true value in any state.

  - id: one-action
    group: ties
    prompt: A policy that, in each state, gives probability $1$ to a single action is called ____.
    key: [deterministic, a deterministic policy, pure, a pure policy, a pure strategy,
      non-stochastic, non-random]
    confusions: [stochastic, greedy, stationary, optimal, nondeterministic]
    why: >-
      A deterministic policy can be written as a function $\pi(s)$. It need not be greedy or
      optimal, and the environment may still be random.

  - id: not-all-compare
    group: order
    prompt: >-
      Two policies may each have the greater value in some state. So "at least as good as" is not a
      total order on policies, but only a ____ order.
    key: [partial, partial order, partial ordering, partially ordered, pre, preorder, quasi,
      quasi-order]
    confusions: [total, total order, linear, strict]
    why: >-
      Some pairs of policies cannot be ranked. Even so, an optimal policy is at least as good as all
      the others.

  - id: same-at-all-times
    prompt: >-
      A policy $\pi(a \mid s)$ that does not change from one time step to the next is called ____.
    key: [stationary, a stationary policy, time-invariant, time-independent, time-homogeneous,
      homogeneous, static, fixed, a fixed policy, constant, stationary Markov]
    confusions: [deterministic, non-stationary, greedy, optimal]
    why: >-
      With discounting and no deadline, the future looks the same at every step, so some stationary
      policy is optimal. With a deadline, the best action may depend on the time left.

  - id: greedy-or-optimal
    group: improve
    prompt: >-
      How does a greedy policy differ from an optimal one? Name values for which the greedy policy
      is sure to be optimal.
    key: >-
      A greedy policy takes the actions that look best under some given values, which may be wrong.
      An optimal policy has the greatest expected return from every state. With discounting, a
      policy that is greedy on the optimal values is optimal.
    rubric: [given values, greatest expected return, every state, optimal values]
    why: >-
      Greedy on $v_\pi$ gives a policy at least as good as $\pi$. Greedy on $v_*$ or $q_*$ gives an
      optimal one, as does being greedy on one's own true values.

  - id: all-the-optimal
    group: ties
    prompt: You know $q_*$. Describe all the optimal policies, and say when there is only one.
    key: >-
      A policy is optimal exactly when, in each state, it takes only actions of greatest optimal
      value. It may use any mix of the actions that tie. There is just one optimal policy when no
      state has a tie for the best action.
    rubric: [only actions of greatest optimal value, any mix, no state has a tie]
    why: >-
      One tie is enough to give infinitely many optimal policies, since the probabilities in the mix
      are free.

  - id: worse-now
    prompt: >-
      Why may an optimal policy take an action whose expected reward is lower than another's? For
      which $\gamma$ can this not happen?
    key: >-
      An action also affects the next state, and a smaller reward now may lead to more reward later.
      An optimal policy maximizes the return, which counts both. It cannot happen when the discount
      is zero, as then only the immediate reward counts.
    rubric: [next state, more reward later, discount is zero]
    why: >-
      $q_*(s, a)$ is the expected reward plus $\gamma$ times the expected $v_*$ of the next state.
      The second term can outweigh the first.
