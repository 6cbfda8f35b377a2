title: "Concepts: model-free learning"
source: Sutton and Barto, chapters 5, 6, 12, 14 and 15
pick: 4
minutes: 4
statement: >-
  Every MDP here is finite, values are kept in tables, and the notation is that of Sutton and Barto.
questions:
  - id: first-visit-mean
    group: bias
    prompt: >-
      Under a fixed policy $\pi$ in an episodic task, the return after the first visit to $s$ is an
      unbiased estimate of $v_\pi(s)$.
    key: true
    why: >-
      $v_\pi(s)$ is defined as the expectation of that return. No other estimate enters it, so no
      error in the table can bias it.

  - id: td-target-mean
    group: bias
    prompt: >-
      Under a fixed policy $\pi$, the target $R_{t+1} + \gamma V(S_{t+1})$ is an unbiased estimate
      of $v_\pi(S_t)$, whatever the table $V$ holds.
    key: false
    why: >-
      The target inherits the error in $V(S_{t+1})$. It would be unbiased with the true $v_\pi$ in
      place of $V$.
    counterexample: >-
      $A$ pays $0$ and leads to $B$, which pays $4$ and ends the episode. With $\gamma = 1$,
      $v_\pi(A) = 4$. While $V(B) = 0$, the target for $A$ is $0$ every time.

  - id: first-or-every
    prompt: >-
      From the same episodes, first-visit and every-visit Monte Carlo always give the same
      estimates.
    key: false
    why: >-
      They can differ when a state comes twice in one episode. Both converge to $v_\pi$ as the
      episodes grow in number.
    counterexample: >-
      An episode visits $A$, gets $2$, visits $A$ again, gets $4$, and ends. With $\gamma = 1$, the
      returns are $6$ and $4$. First-visit gives $6$, and every-visit gives $5$.

  - id: batch-agree
    group: bias
    prompt: >-
      Trained again and again on one fixed batch of episodes, with a small enough step size, TD(0)
      and Monte Carlo always settle on the same values.
    key: false
    why: >-
      Monte Carlo settles on the mean of the observed returns. TD(0) settles on the exact values of
      the Markov model that best fits the observed steps.
    counterexample: >-
      Let $\gamma = 1$. One episode goes from $A$ to $B$ and ends, with both rewards $0$. In $3$
      others, $B$ is the start, pays $1$ and ends. Monte Carlo gives $V(A) = 0$, and TD(0) gives
      $V(A) = 3/4$.

  - id: greedy-first-action
    group: off-policy
    prompt: >-
      From the same table and the same step, SARSA and Q-learning make the same update to
      $Q(S_t, A_t)$ if $A_t$ is greedy.
    key: false
    why: >-
      It is the next action that matters. SARSA uses $Q(S_{t+1}, A_{t+1})$, and Q-learning the
      largest value in $S_{t+1}$, so they agree if $A_{t+1}$ is greedy.
    counterexample: >-
      The only action in $A$ has $Q = 0$, pays $0$ and leads to $B$. There the actions have $Q = 4$
      and $Q = 0$, and the agent takes the second. With $\alpha = 1/2$ and $\gamma = 1$, SARSA's new
      value is $0$, and Q-learning's is $2$.

  - id: random-behaviour
    group: off-policy
    prompt: >-
      With $\gamma < 1$, Q-learning can converge to $q_*$ even if the agent always picks its actions
      uniformly at random.
    key: true
    why: >-
      Its target takes the best next action, whatever the agent does next. It is enough that every
      state and action keeps being tried, and that the step sizes shrink at a suitable rate.

  - id: weighted-mean
    group: sampling
    prompt: >-
      Weighted importance sampling, from first visits, gives an unbiased estimate of $v_\pi(s)$.
    key: false
    why: >-
      It is ordinary importance sampling that is unbiased. The weighted kind has a bias that fades
      with more episodes, and usually a far lower variance.
    counterexample: >-
      Left pays $1$, right pays $0$, and both end the episode. The policy $\pi$ goes left with
      probability $0.9$, so $v_\pi(s) = 0.9$. The behaviour policy goes left with probability $0.5$.
      From one episode the ratio cancels, so the estimate is its return, whose mean is $0.5$.

  - id: lambda-one
    group: traces
    prompt: >-
      In an episodic task, the $\lambda$-return with $\lambda = 1$ equals the full return $G_t$.
    key: true
    why: >-
      All the weight then falls on the complete return, as in Monte Carlo. With $\lambda = 0$, it
      all falls on the one-step target of TD(0).

  - id: errors-vanish
    group: dopamine
    prompt: Once $V$ equals $v_\pi$, each TD error met while following $\pi$ is $0$.
    key: false
    why: >-
      Only the expected TD error is $0$. Random rewards and transitions still surprise, which is why
      the step size must shrink for $V$ to settle.
    counterexample: >-
      A state pays $0$ or $2$ with equal chances, and the episode ends. With the true value $V = 1$,
      the TD error is $-1$ or $1$.

  - id: expected-sarsa-greedy
    group: off-policy
    prompt: >-
      Expected SARSA, with the expectation taken under the greedy policy, makes the same updates as
      Q-learning.
    key: true
    why: >-
      The greedy policy puts all its weight on the largest $Q(S_{t+1}, a)$, so the expectation is
      the maximum.

  - id: predicted-reward
    group: dopamine
    prompt: >-
      In the TD model of conditioning, a reward whose size and time are fully predicted causes no TD
      error when it arrives, however large it is.
    key: true
    why: >-
      The reward is cancelled by the fall in predicted value at that step. The error signals
      surprise, not reward, and so do the brief responses of dopamine neurons.

  - id: samples-and-bootstraps
    group: methods
    prompt: >-
      Which method both learns from sampled steps and updates its estimates from other estimates?
    key: One-step temporal-difference learning.
    wrong:
      - First-visit Monte Carlo prediction.
      - Iterative policy evaluation with a model.
      - Monte Carlo with importance sampling.
    why: >-
      Monte Carlo samples but does not bootstrap. Dynamic programming bootstraps, but takes
      expectations from a model. TD samples and bootstraps, so it needs neither a model nor the end
      of the episode.

  - id: bias-and-variance
    group: bias
    prompt: >-
      How does the target of TD(0) typically compare with the Monte Carlo target, while the values
      are still being learned?
    key: It has more bias and less variance.
    wrong:
      - It has less bias and more variance.
      - It has more bias and more variance.
      - It has less bias and less variance.
    why: >-
      The TD target involves one random step and an estimate that may be wrong. The full return
      involves no estimate, but all the randomness of the rest of the episode.

  - id: which-off-policy
    group: off-policy
    prompt: >-
      An agent acts $\varepsilon$-greedily, with $\varepsilon = 0.1$. Which of these learn the
      values of a policy other than the one that it follows?
    key:
      - Q-learning.
      - Monte Carlo with importance sampling toward the greedy policy.
    wrong:
      - SARSA.
      - Monte Carlo that averages the returns as they are.
      - Expected SARSA with the agent's own action probabilities.
    why: >-
      Such methods are off-policy. Q-learning gets there by the maximum in its target, and
      importance sampling by reweighting the returns. The others estimate the values of the
      exploring policy itself.

  - id: cliff
    group: off-policy
    prompt: >-
      The shortest path to a goal runs along a cliff, and a fall is very costly. SARSA and
      Q-learning both act $\varepsilon$-greedily, with $\varepsilon$ fixed at $0.1$. What typically
      happens?
    key: SARSA learns a safer path, and earns more during training.
    wrong:
      - SARSA learns a safer path, and earns less during training.
      - Q-learning learns a safer path, and earns more during training.
      - Q-learning learns a safer path, and earns less during training.
    why: >-
      SARSA's values include its own random steps, so it keeps away from the edge. Q-learning learns
      the path that is best with no exploration, and then falls off it now and then.

  - id: why-action-values
    group: methods
    prompt: Why do Monte Carlo control and SARSA learn action values rather than state values?
    key: Picking a greedy action from state values needs a model.
    wrong:
      - State values cannot be estimated from sampled episodes.
      - Action values have fewer entries, so they need less data.
      - State values are defined only for deterministic policies.
    why: >-
      To compare actions by $V$, the agent must know where each leads and what it pays. With $Q$, it
      just takes the largest entry.

  - id: thorndike
    prompt: What does Thorndike's law of effect say?
    key: An action followed by satisfaction becomes more likely in that situation.
    wrong:
      - A stimulus followed by food comes to trigger the same response as the food.
      - An animal learns the layout of a maze even when it gets no reward there.
      - A response grows weaker when the same stimulus is presented many times.
    why: >-
      It describes learning by trial and error: try actions, keep those that turn out well, and tie
      them to the situation. The others are classical conditioning, latent learning and habituation.

  - id: two-conditionings
    group: conditioning
    prompt: What marks out operant (instrumental) conditioning from classical conditioning?
    key: Whether the outcome comes depends on what the animal does.
    wrong:
      - The outcome is a reward, and it is not a punishment.
      - The outcome is announced by a stimulus that comes before it.
      - The animal learns in a single trial, with no need for repetition.
    why: >-
      In classical conditioning the outcome comes whatever the animal does, and it learns to predict
      it. In operant conditioning it learns what to do. These match prediction and control.

  - id: reward-left-out
    group: dopamine
    prompt: >-
      An animal has learned that a cue is followed by juice two seconds later. On one trial the
      juice is left out. What do its dopamine neurons typically do?
    key: They burst at the cue, and dip when the juice was due.
    wrong:
      - They burst at the cue, and stay level when the juice was due.
      - They stay level at the cue, and burst when the juice was due.
      - They stay level at the cue, and dip when the juice was due.
    why: >-
      They act like a TD error. The cue is unexpected good news, so the error is positive. The
      missing juice is worse than predicted, so the error is negative at just that time.

  - id: striatum
    group: actor-critic
    prompt: >-
      In the usual hypothesis of an actor-critic in the brain, which structures play the two roles?
    key: The dorsal striatum is the actor, and the ventral striatum the critic.
    wrong:
      - The ventral striatum is the actor, and the dorsal striatum the critic.
      - The dopamine neurons are the actor, and the hippocampus the critic.
      - The dorsal striatum is the actor, and the motor cortex the critic.
    why: >-
      Both are parts of the basal ganglia. The dorsal striatum is tied to choosing actions, and the
      ventral to predicting reward. Dopamine carries the TD error to both.

  - id: actor-signal
    group: actor-critic
    prompt: >-
      In one-step actor-critic, which condition makes the actor raise the probability of the action
      just taken?
    key: $R_{t+1} + \gamma V(S_{t+1}) > V(S_t)$
    wrong:
      - $R_{t+1} + \gamma V(S_{t+1}) > 0$
      - $V(S_{t+1}) > V(S_t)$
      - $R_{t+1} + \gamma V(S_t) > V(S_{t+1})$
    why: >-
      The actor follows the sign of the TD error: did things go better than the critic expected? A
      positive reward that is smaller than expected makes the action less likely.

  - id: makes-the-data
    group: off-policy
    prompt: >-
      In off-policy learning, the policy being learned about is the target policy. The one that
      picks the actions is the ____ policy.
    key: [behavior, behaviour, behavior policy, behaviour policy, behavioral, behavioural,
      behavioral policy, behavioural policy, behaving, sampling, sampling policy, logging,
      logging policy, exploration, exploration policy, exploratory, exploratory policy, acting,
      data collection, b]
    confusions: [target, target policy, greedy, optimal, evaluation]
    why: >-
      The behaviour policy $b$ makes the data. It must give some chance to every action that the
      target policy might take. In on-policy learning the two are the same.

  - id: bell-and-food
    group: conditioning
    prompt: >-
      A tone is followed by food, whatever a dog does, and in time the tone alone makes it salivate.
      This kind of learning is called ____ conditioning.
    key: [classical, classical conditioning, Pavlovian, Pavlovian conditioning, Pavlov, Pavlov's,
      respondent, respondent conditioning, classic, "classical (Pavlovian)",
      "Pavlovian (classical)"]
    confusions: [operant, operant conditioning, instrumental, instrumental conditioning]
    why: >-
      In classical, or Pavlovian, conditioning the animal learns to predict an outcome that it does
      not control. The tone is the conditioned stimulus, and the food the unconditioned one.

  - id: lever-and-food
    group: conditioning
    prompt: >-
      A rat gets food only when it presses a lever, and so presses it more often. This kind of
      learning is called ____ conditioning.
    key: [operant, operant conditioning, instrumental, instrumental conditioning, Skinnerian,
      Skinnerian conditioning, "operant (instrumental)", "instrumental (operant)"]
    confusions: [classical, classical conditioning, Pavlovian, Pavlovian conditioning]
    why: >-
      In operant, or instrumental, conditioning the outcome depends on the action. It matches the
      control problem of reinforcement learning.

  - id: brain-signal
    group: dopamine
    prompt: >-
      Brief changes in the firing of certain midbrain neurons look like a TD error. The chemical
      that these neurons release is ____.
    key: [dopamine, DA, phasic dopamine]
    confusions: [serotonin, adrenaline, noradrenaline, endorphin, acetylcholine]
    why: >-
      By the reward prediction error hypothesis, dopamine signals the gap between new and old
      predictions of reward. With learning, the burst moves from the reward to the earliest cue that
      predicts it.

  - id: second-cue
    prompt: >-
      An animal has learned that a tone predicts food. A light is then added to the tone, with the
      same food, and the animal learns almost nothing about the light. This effect is called ____.
    key: [blocking, the blocking effect, Kamin blocking, the Kamin blocking effect,
      Kamin's blocking, Kamin's blocking effect, the Kamin effect, forward blocking]
    confusions: [overshadowing, extinction, habituation, latent inhibition, backward blocking]
    why: >-
      The tone already predicts the food, so there is no prediction error to drive learning.
      Blocking shows that pairing a cue with food is not enough: the food must be a surprise.

  - id: fading-memory
    group: traces
    prompt: >-
      In the backward view of TD($\lambda$), each state has a fading record of its recent visits,
      which sets its share of each TD error. This record is called its ____.
    key: [eligibility trace, eligibility, trace, eligibility traces, accumulating trace,
      replacing trace, accumulating eligibility trace, eligibility value, e-trace]
    confusions: [return, lambda-return, value, step size, visit count]
    why: >-
      A trace is raised by a visit and fades by the factor $\gamma\lambda$ at each step. So one TD
      error updates all the states that led up to it, the recent ones most.

  - id: three-methods
    group: methods
    prompt: >-
      Compare dynamic programming, Monte Carlo and TD(0). Which need a model, which bootstrap, and
      which must wait for an episode to end?
    key: >-
      Dynamic programming needs a model, while Monte Carlo and TD learn from sampled experience.
      Dynamic programming and TD bootstrap, since their targets hold other estimates. Only Monte
      Carlo must wait for the end, because its target is the full return.
    rubric: [dynamic programming needs a model, dynamic programming and TD bootstrap,
      Monte Carlo must wait]
    why: >-
      TD takes sampling from Monte Carlo and bootstrapping from dynamic programming. So it can learn
      after every step, even in a task with no end.

  - id: on-or-off
    group: off-policy
    prompt: >-
      What is the difference between on-policy and off-policy learning? Use the targets of SARSA and
      Q-learning to say which is which.
    key: >-
      An on-policy method learns about the policy that it follows, and an off-policy method about a
      different policy. SARSA is on-policy, as its target uses the next action actually taken.
      Q-learning is off-policy, as its target uses the maximum over the next actions.
    rubric: [policy that it follows, a different policy, action actually taken, maximum]
    why: >-
      SARSA and Q-learning may act in just the same way. What differs is whose values they learn:
      those of the exploring policy, or those of the greedy one.

  - id: three-trials
    group: dopamine
    prompt: >-
      A cue at an unpredictable time is followed by a reward, after a fixed delay. Describe the
      dopamine response before learning, after learning, and when the reward is then left out.
    key: >-
      Before learning there is a burst at the reward, which is a surprise. After learning there is a
      burst at the cue, and none at the predicted reward. If the reward is left out, the cue still
      gives a burst, and there is a dip at the time when the reward was due.
    rubric: [burst at the reward, burst at the cue, none at the predicted reward, dip]
    why: >-
      In all three cases, the response matches the TD error
      $\delta_t = R_{t+1} + \gamma V(S_{t+1}) - V(S_t)$. A signal of reward itself would not move to
      the cue, or dip.

  - id: two-learners
    group: actor-critic
    prompt: >-
      In an actor-critic method, what does each of the two parts learn, and from what signal? What
      is thought to carry that signal in the basal ganglia?
    key: >-
      The critic learns state values, and the actor learns the policy. Both learn from the TD error,
      which the critic computes from the reward and its own values. In the basal ganglia, dopamine
      is thought to carry that error to both.
    rubric: [critic learns state values, actor learns the policy, TD error, dopamine]
    why: >-
      One signal does two jobs. The critic changes so as to make the error small, and the actor so
      as to repeat what made it positive.
