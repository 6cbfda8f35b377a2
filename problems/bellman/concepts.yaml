title: "Concepts: Bellman equations"
source: Sutton and Barto, sections 3.5 and 3.6
pick: 4
minutes: 4
statement: Every MDP here is finite, and the notation is that of Sutton and Barto.
questions:
  - id: one-solution
    group: linear
    prompt: >-
      With $\gamma < 1$, the Bellman equations for $v_*$ have exactly one solution, even if several
      policies are optimal.
    key: true
    why: >-
      A backup multiplies the largest difference between two value tables by $\gamma$ or less, so
      two different solutions are impossible. All optimal policies share the same values.

  - id: inverse-at-one
    group: inverse
    prompt: >-
      Let $P^\pi$ hold a policy's transition probabilities among all the states, so that each row
      sums to $1$. Then $I - \gamma P^\pi$ is invertible even at $\gamma = 1$.
    key: false
    why: >-
      Each row of $I - P^\pi$ sums to $0$, so it is singular. At $\gamma = 1$ there is an inverse
      only if the terminal states are taken out, and the episode is sure to end from every state.
    counterexample: >-
      Two states lead to each other. Then $I - P^\pi$ has the rows $(1, -1)$ and $(-1, 1)$, and its
      determinant is $0$.

  - id: eigenvalue-range
    group: inverse
    prompt: >-
      For $\gamma < 1$ and a policy's transition matrix $P^\pi$, the eigenvalues of
      $I - \gamma P^\pi$ lie in the interval $[1 - \gamma, 1]$.
    key: false
    why: >-
      The eigenvalues of $P^\pi$ may be negative or complex, of size at most $1$. So those of
      $I - \gamma P^\pi$ lie within $\gamma$ of $1$ in the complex plane, which is enough to keep
      them from $0$.
    counterexample: >-
      Two states lead to each other, and $\gamma = 1/2$. The eigenvalues of $I - \gamma P^\pi$ are
      $1/2$ and $3/2$.

  - id: v-is-max
    group: q-and-v
    prompt: >-
      With $\gamma < 1$, $v_\pi(s)$ is never less than $\max_a q_\pi(s, a)$, whatever the policy
      $\pi$.
    key: false
    why: >-
      $v_\pi(s)$ is the average of $q_\pi(s, a)$, weighted by $\pi(a \mid s)$. It equals the maximum
      in every state only if $\pi$ is optimal.
    counterexample: >-
      Two actions end the episode, and pay $0$ and $4$. The policy that picks each with probability
      $1/2$ has $v_\pi(s) = 2$, but the largest $q_\pi(s, a)$ is $4$.

  - id: v-at-least-min
    group: q-and-v
    prompt: >-
      With $\gamma < 1$, $v_\pi(s)$ is never less than $\min_a q_\pi(s, a)$, whatever the policy
      $\pi$.
    key: true
    why: >-
      $v_\pi(s) = \sum_a \pi(a \mid s)\,q_\pi(s, a)$ is a weighted average, so it lies between the
      least and the greatest action value.

  - id: q-from-next-states
    group: q-equation
    prompt: For every state and action, $q_\pi(s, a) = \gamma \sum_{s'} p(s' \mid s, a)\,v_\pi(s')$.
    key: false
    why: >-
      This leaves out the reward for the action itself. The right equation is
      $q_\pi(s, a) = \sum_{s', r} p(s', r \mid s, a)\,[r + \gamma v_\pi(s')]$.
    counterexample: >-
      An action pays $3$ and leads to a state of value $4$, and $\gamma = 1/2$. Its value is $5$,
      but the formula gives $2$.

  - id: add-two-tasks
    group: linear
    prompt: >-
      Two tasks differ only in their rewards, and $\gamma < 1$. If a third task pays the sum of
      their rewards, its $v_*$ is the sum of their two $v_*$.
    key: false
    why: >-
      This holds for $v_\pi$ with one fixed policy, whose equations are linear. But $v_*$ takes a
      maximum, and the two tasks may need different actions.
    counterexample: >-
      Left and right both end the episode. They pay $1$ and $0$ in one task, and $0$ and $1$ in the
      other. Each task has $v_* = 1$, and so has their sum, not $2$.

  - id: only-mean-rewards
    group: q-equation
    prompt: >-
      Two MDPs with the same $\gamma < 1$, the same $p(s' \mid s, a)$ and the same expected rewards
      $r(s, a)$ have the same $v_\pi$ for a given policy.
    key: true
    why: >-
      The Bellman equation uses the rewards only through their means. How much they vary changes the
      spread of the return, but not its expectation.

  - id: untaken-action
    group: q-meaning
    prompt: $q_\pi(s, a)$ is defined even for an action $a$ that $\pi$ never takes in $s$.
    key: true
    why: >-
      It is the expected return of taking $a$ once and following $\pi$ from then on. Such values are
      just what shows whether $\pi$ can be improved.

  - id: q-star-equation
    group: q-equation
    prompt: With $\gamma < 1$, which of these equals $q_*(s, a)$ in every MDP?
    key: $\sum_{s', r} p(s', r \mid s, a)\,[r + \gamma \max_{a'} q_*(s', a')]$
    wrong:
      - $\max_{a'} \sum_{s', r} p(s', r \mid s, a)\,[r + \gamma q_*(s', a')]$
      - $\sum_{s', r} p(s', r \mid s, a)\,[r + \gamma \max_{a'} q_*(s, a')]$
      - $\max_{a'} \sum_{s', r} p(s', r \mid s, a')\,[r + \gamma v_*(s')]$
    why: >-
      The first action is given, so there is no maximum over it. The next action is chosen in $s'$,
      after $s'$ is seen, so its maximum stands inside the sum.

  - id: invert-or-sweep
    group: cost
    prompt: >-
      A policy's transition matrix is dense, with $n$ states. How does the work grow for solving its
      Bellman equations by Gaussian elimination, and for one sweep of iterative evaluation?
    key: As $n^3$ for elimination, and as $n^2$ for a sweep.
    wrong:
      - As $n^2$ for elimination, and as $n^3$ for a sweep.
      - As $n^3$ for elimination, and as $n$ for a sweep.
      - As $n^2$ for elimination, and as $n$ for a sweep.
    why: >-
      Elimination, like inversion, takes about $n^3$ operations. A sweep updates $n$ states, each by
      a sum over $n$ next states. So iterating wins when far fewer than $n$ sweeps are enough.

  - id: why-inverse
    group: inverse
    prompt: >-
      Let $P^\pi$ be a policy's transition matrix, and $\gamma < 1$. Why does $I - \gamma P^\pi$
      have an inverse?
    key: The eigenvalues of $\gamma P^\pi$ are all less than $1$ in size.
    wrong:
      - The rows of $P^\pi$ are linearly independent of each other.
      - The entries of $I - \gamma P^\pi$ are all greater than $0$.
      - The matrix $P^\pi$ is square and equal to its transpose.
    why: >-
      A matrix of probabilities has no eigenvalue above $1$ in size. So $1$ is not an eigenvalue of
      $\gamma P^\pi$, and $0$ is not one of $I - \gamma P^\pi$. $P^\pi$ itself may well be singular.

  - id: why-not-inverse
    group: linear
    prompt: >-
      With $\gamma < 1$, one matrix inversion gives $v_\pi$. Why does the same not work on the
      equations for $v_*$?
    key: The maximum over actions makes them nonlinear.
    wrong:
      - They have more unknowns than equations.
      - They have several solutions when two actions tie.
      - The sum over next states makes them nonlinear.
    why: >-
      There is still one equation for each state, and just one solution, ties or not. But which
      action attains each maximum depends on the unknown values.

  - id: q-meaning
    group: q-meaning
    prompt: $q_\pi(s, a)$ is the expected return from $s$ when the agent does what?
    key: It takes $a$ now, and follows $\pi$ afterward.
    wrong:
      - It takes $a$ now, and acts optimally afterward.
      - It takes $a$ whenever it is in $s$, and follows $\pi$ elsewhere.
      - It follows $\pi$ now, and takes $a$ on the next step.
    why: >-
      Only the first action is forced. If the agent comes back to $s$, it follows $\pi$ there too.
      Acting optimally afterward would give $q_*(s, a)$.

  - id: with-a-max
    group: linear
    prompt: >-
      The equation for $v_*$, which takes a maximum over the actions, is called the Bellman ____
      equation.
    key: [optimality, optimality equation, Bellman optimality, Bellman optimality equation, optimal,
      optimal value, optimal state-value, state-value optimality]
    confusions: [expectation, expectation equation, evaluation, policy]
    why: >-
      The maximum marks the optimality equation, which $v_*$ solves. The equation for $v_\pi$ has an
      average over $\pi(a \mid s)$ in its place.

  - id: name-of-q
    group: q-meaning
    prompt: $v_\pi$ is the state-value function of $\pi$, and $q_\pi$ is its ____ function.
    key: [action-value, action-value function, state-action value, state-action value function,
      state-action, action-state value, Q, Q-function, Q-value, Q-value function, action-utility,
      quality, "action-value (Q)"]
    confusions: [state-value, value, reward, advantage, action]
    why: >-
      An action value is the expected return of a state together with the first action taken there.
      Averaging it over the policy's actions gives the state value.

  - id: left-unchanged
    prompt: >-
      Let $T$ apply one Bellman backup for $\pi$ to every state. Since $T v_\pi = v_\pi$, we call
      $v_\pi$ a ____ point of $T$.
    key: [fixed, fixed point, fix, fixpoint, unique fixed, unique fixed point, invariant,
      invariant point, stationary, stationary point, equilibrium, equilibrium point]
    confusions: [contraction, saddle, saddle point, break point, optimal]
    why: >-
      The Bellman equation says just that a backup leaves the true values as they are. With
      $\gamma < 1$ there is only one fixed point, and repeated backups approach it.

  - id: equation-in-words
    group: q-equation
    prompt: Say in words what the Bellman equation for $v_\pi(s)$ states, and what it averages over.
    key: >-
      The value of a state is the expected immediate reward plus the discounted value of the next
      state. It averages over the policy's actions, and over the environment's next states and
      rewards.
    rubric: [immediate reward, discounted value of the next state, policy's actions,
      next states and rewards]
    why: >-
      The equation is the expectation of $G_t = R_{t+1} + \gamma G_{t+1}$. The Markov property lets
      $v_\pi(S_{t+1})$ stand for the rest of the return.

  - id: exact-or-iterative
    group: cost
    prompt: >-
      With $\gamma < 1$, $v_\pi$ can be found by inverting a matrix or by repeated sweeps. Compare
      their cost and their accuracy, for $n$ states.
    key: >-
      Inverting is exact, but its cost is cubic in the number of states. A sweep has at most
      quadratic cost, and less if each state has few successors. Sweeps are in general only
      approximate, but the error shrinks geometrically, so they suit large problems.
    rubric: [exact, cubic, quadratic, approximate]
    why: >-
      Each sweep multiplies the largest error by $\gamma$ or less. So iterating loses its advantage
      when $\gamma$ is very near $1$ and $n$ is small.

  - id: terminal-value
    prompt: >-
      What is the value of a terminal state, and why? Where in the Bellman equations does a reward
      for reaching it appear?
    key: >-
      Its value is zero, because no rewards follow it. A reward for reaching it is paid on the step
      into it, so it appears in the equations of the states that lead there.
    rubric: [zero, no rewards follow, step into it]
    why: >-
      A value counts only the rewards still to come. Putting the final reward into the terminal
      state's value as well would count it twice.
