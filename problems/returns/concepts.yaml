title: "Concepts: returns"
source: Sutton and Barto, sections 1.3 and 3.1 to 3.5
pick: 4
minutes: 4
statement: Every MDP here is finite, and the notation is that of Sutton and Barto.
questions:
  - id: return-is-value
    group: value
    prompt: >-
      Under a deterministic policy $\pi$, an episode that starts in $s$ always has the return
      $v_\pi(s)$.
    key: false
    why: >-
      The value is the mean of the return. The environment can be random even when the policy is
      not.
    counterexample: >-
      The only action in $s$ ends the episode, and pays $0$ or $10$ with equal chances. Then
      $v_\pi(s) = 5$, and no episode has that return.

  - id: bounded-return
    group: endless
    prompt: >-
      If $\gamma < 1$ and every reward lies between $0$ and $1$, the return never exceeds
      $1/(1 - \gamma)$.
    key: true
    why: >-
      The best case is a reward of $1$ at every step, and
      $1 + \gamma + \gamma^2 + \cdots = 1/(1 - \gamma)$.

  - id: shift-episodic
    group: shift
    prompt: >-
      In an episodic task with $\gamma = 1$, adding one constant to the reward of every step leaves
      the optimal policies unchanged.
    key: false
    why: >-
      An episode gains the constant once for each step, so long episodes gain more than short ones.
    counterexample: >-
      A short route takes one step and a long route two, and each step pays $-1$. The returns are
      $-1$ and $-2$, so short is best. Add $3$ to each reward: they become $2$ and $4$, so long is
      best.

  - id: shift-continuing
    group: shift
    prompt: >-
      In a task that has no end, with $\gamma < 1$, adding one constant to the reward of every step
      leaves the optimal policies unchanged.
    key: true
    why: >-
      Adding $c$ raises every return by the same amount, $c/(1 - \gamma)$, so no comparison changes.

  - id: discount-from-zero
    group: recursion
    prompt: In the return $G_2$, the reward $R_3$ has the weight $\gamma^2$.
    key: false
    why: >-
      Discounting starts afresh at time $t$: $G_t = R_{t+1} + \gamma R_{t+2} + \cdots$. So $R_3$ has
      the weight $1$ in $G_2$, and $\gamma^2$ in $G_0$.
    counterexample: >-
      An episode has the rewards $0$, $0$, $8$, and $\gamma = 1/2$. Then $G_2 = 8$. It is $G_0$ that
      equals $2$.

  - id: scale-rewards
    prompt: >-
      With $\gamma < 1$, multiplying every reward by one positive constant leaves the optimal
      policies unchanged.
    key: true
    why: >-
      Every return, and so every value, is multiplied by that constant. A positive factor keeps
      their order.

  - id: larger-gamma
    prompt: For a fixed sequence of rewards, raising $\gamma$ never lowers the return $G_0$.
    key: false
    why: A larger $\gamma$ gives later rewards more weight, and later rewards may be negative.
    counterexample: >-
      With the rewards $1$ and then $-4$, $G_0$ is $0$ at $\gamma = 1/4$, and $-1$ at
      $\gamma = 1/2$.

  - id: no-foresight
    group: recursion
    prompt: >-
      With $\gamma = 0$, an action is optimal exactly when no other has a greater expected immediate
      reward.
    key: true
    why: >-
      Then $G_t = R_{t+1}$, so what an action leads to does not count. With any larger $\gamma$, a
      small reward now may be the way to a large one later.

  - id: absorbing
    group: endless
    prompt: >-
      An episode keeps its return if its terminal state is replaced by a state that leads to itself
      for ever, with reward $0$.
    key: true
    why: >-
      The extra rewards are all $0$, so the sum is the same, even at $\gamma = 1$. This lets one
      formula serve episodic and continuing tasks.

  - id: return-recursion
    group: recursion
    prompt: Which equation links the returns at successive times?
    key: $G_t = R_{t+1} + \gamma G_{t+1}$
    wrong:
      - $G_t = \gamma (R_{t+1} + G_{t+1})$
      - $G_{t+1} = R_{t+1} + \gamma G_t$
      - $G_t = R_{t+1} + \gamma^t G_{t+1}$
    why: >-
      The first reward counts in full, and all that follows is the next return, discounted once. So
      returns are worked out backward from the end.

  - id: what-is-policy
    group: parts
    prompt: What is a policy?
    key: A rule that gives the probability of each action in each state.
    wrong:
      - A list of the actions to take, in order, from the start state.
      - A rule that gives the probability of each next state after an action.
      - A table that gives the total reward to expect from each state.
    why: >-
      A policy $\pi(a \mid s)$ says what to do wherever the agent finds itself. A fixed list of
      actions cannot react to where chance has taken it.

  - id: which-episodic
    group: endless
    prompt: Which of these is most naturally an episodic task?
    key: Playing chess, with a reward for each game that is won.
    wrong:
      - Heating a building, with a cost for each hour of discomfort.
      - Routing network traffic, with a cost for each late packet.
      - Running a power grid, with a reward for each day without a fault.
    why: >-
      A game reaches a terminal state, and the next one starts afresh. The others have no natural
      end, even though their rewards come at regular times.

  - id: sets-the-goal
    group: parts
    prompt: Which part of a reinforcement learning system defines the goal of the task?
    key: The reward signal.
    wrong:
      - The value function.
      - The agent's policy.
      - The transition model.
    why: >-
      The goal is to collect reward. Values are predictions of reward, the policy is the means of
      getting it, and a model predicts what the environment will do.

  - id: markov-meaning
    prompt: What does the Markov property say of the next state and reward?
    key: Given the present state and action, they do not depend on earlier ones.
    wrong:
      - Given the present state and action, they are fixed and not random.
      - Given the present state, they do not depend on the action that is taken.
      - Given the earlier states and actions, they do not depend on the present ones.
    why: >-
      The state must hold all of the past that matters for the future. The outcome may still be
      random, and it may depend on the action.

  - id: no-end
    group: endless
    prompt: >-
      A task may not break into episodes, but go on without end. Sutton and Barto call such a task
      ____.
    key: [continuing, a continuing task, continual, a continual task, non-episodic,
      a non-episodic task, infinite-horizon, an infinite-horizon task, non-terminating,
      a non-terminating task]
    confusions: [continuous, a continuous task, episodic, an episodic task]
    why: >-
      *Continuing* is the opposite of episodic. *Continuous* is said of states, actions or time that
      take real values.

  - id: predicts-next
    group: parts
    prompt: >-
      The part of an agent that predicts the next state and reward, and so lets it plan, is its
      ____.
    key: [model, model of the environment, environment model, world model, model of the world,
      internal model, transition model, dynamics model, forward model, transition function,
      dynamics, transition and reward model, learned model]
    confusions: [policy, value function, critic, planner]
    why: >-
      A model mimics the environment one step at a time. It is optional: model-free agents learn
      values or a policy directly from experience.

  - id: mean-return
    group: value
    prompt: >-
      The expected return from a state, when a given policy is followed, is called the ____ of that
      state.
    key: [value, state value, value function, state-value function, value of the state,
      expected value, utility, expected utility, v, "v(s)", v_pi, "v_pi(s)", v_π, "v_π(s)"]
    confusions: [reward, return, action value, Q-value]
    why: >-
      A reward belongs to one step, and a return to one run. The value $v_\pi(s)$ is the mean of the
      return over all runs from $s$.

  - id: outside-the-agent
    prompt: >-
      Whatever an agent cannot change at will, such as a robot's motors and the source of its
      rewards, counts as part of the ____.
    key: [environment, agent's environment, external environment, world, env, MDP]
    confusions: [agent, policy, model, state]
    why: >-
      The boundary is the limit of the agent's control, not of its body or its knowledge. Rewards
      must come from outside, or the agent could simply set them.

  - id: three-quantities
    group: value
    prompt: Explain the difference between a reward, a return and a state's value.
    key: >-
      A reward is the number received on one step. A return is the discounted sum of the rewards
      that follow, on one run. A state's value is the expected return from that state under a given
      policy.
    rubric: [one step, sum of the rewards, expected return, policy]
    why: >-
      Rewards and returns are observed, and may differ from run to run. A value is a fixed number,
      once the policy and the environment are fixed.

  - id: four-parts
    group: parts
    prompt: >-
      Say what each of these does in a reinforcement learning system: the policy, the reward signal,
      the value function and the model. Which one does Q-learning do without?
    key: >-
      The policy chooses actions in each state, and the reward signal defines the goal by scoring
      each step. The value function predicts long-run reward, and the model predicts the next state
      and reward. Q-learning has no model.
    rubric: [chooses actions, defines the goal, long-run reward, predicts the next state, no model]
    why: >-
      Reward says what is good now, and value what is good in the long run. Only methods that plan
      need a model.

  - id: why-discount
    group: endless
    prompt: >-
      How does a continuing task differ from an episodic one, and why does it usually need
      $\gamma < 1$?
    key: >-
      An episodic task ends in a terminal state, while a continuing task goes on for ever. Then its
      plain sum of rewards may be infinite, so that policies cannot be compared. With bounded
      rewards, discounting keeps every return finite.
    rubric: [terminal state, may be infinite, keeps every return finite]
    why: >-
      Rewards of $1$ for ever and of $2$ for ever both sum to infinity. Discounted, they give
      $1/(1 - \gamma)$ and twice that.

  - id: reward-the-goal
    prompt: >-
      A chess agent is rewarded for each piece that it captures, as well as for winning. What can go
      wrong, and what should the reward express?
    key: >-
      The agent maximizes the reward that it is given, so it may learn to capture pieces even at the
      cost of losing. The reward should express what we want achieved, which is winning, and not how
      to achieve it.
    rubric: [maximizes the reward, cost of losing, what we want achieved, not how]
    why: >-
      A reward for a subgoal changes the task. Advice on how to play is safer in the initial policy
      or the initial values.
