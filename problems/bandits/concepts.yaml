title: "Concepts: bandits"
source: Sutton and Barto, chapter 2; Lattimore and Szepesvári, Bandit Algorithms
pick: 4
minutes: 4
statement: >-
  Unless a part says otherwise, each arm pays bounded rewards, drawn independently from its own
  fixed distribution.
questions:
  - id: pull-changes-value
    prompt: Pulling an arm and seeing its reward can change the arm's value $q_*(a)$.
    key: false
    why: >-
      It changes the estimate $Q_t(a)$. The value $q_*(a)$ is the arm's true mean reward, which is
      fixed and unknown.
    counterexample: >-
      An arm pays $1$ with probability $0.3$, and otherwise $0$. After the rewards $1$ and $0$, its
      sample average has been $1$ and then $0.5$. Its value was $0.3$ throughout.

  - id: greedy-finds-best
    group: explore
    prompt: >-
      A greedy agent that tries each arm once, and then follows its sample averages, is sure to
      settle on the best arm in the end.
    key: false
    why: >-
      One unlucky reward can put the best arm behind for good. An arm that is not pulled keeps its
      wrong estimate.
    counterexample: >-
      One arm pays $1$ every time. Another pays $0$ or $10$ with equal chances, so its value is $5$.
      If its first reward is $0$, it is never pulled again.

  - id: fixed-epsilon
    group: regret
    prompt: >-
      If some arm is worse than the best, the expected regret of $\varepsilon$-greedy with a fixed
      $\varepsilon > 0$ grows linearly with time.
    key: true
    why: >-
      However good its estimates become, it goes on pulling each worse arm on a fixed share of the
      steps. To do better, $\varepsilon$ must shrink.

  - id: greedy-share
    prompt: >-
      An $\varepsilon$-greedy agent explores by picking uniformly among all the arms. If one arm
      alone has the greatest estimate, it is pulled with probability $1 - \varepsilon$.
    key: false
    why: >-
      A random pick may land on the greedy arm too. With $k$ arms, its probability is
      $1 - \varepsilon + \varepsilon/k$.
    counterexample: >-
      With $4$ arms and $\varepsilon = 0.2$, the greedy arm has the probability $0.85$, not $0.8$.

  - id: start-forgotten
    group: steps
    prompt: >-
      With sample averages, an arm's estimate after its first pull never depends on the initial
      estimate.
    key: true
    why: >-
      The first step size is $1$, so the first reward replaces the initial estimate. With a constant
      $\alpha < 1$, it would keep the weight $(1 - \alpha)^n$ after $n$ pulls.

  - id: idle-bonus
    group: ucb
    prompt: >-
      UCB gives an arm the bonus $c\sqrt{\ln t / N_t(a)}$, with $c > 0$. Once all the arms have been
      tried, one arm's index can overtake another's while neither of the two is pulled.
    key: true
    why: >-
      $\ln t$ grows for both, and it raises the bonus of the less tried arm faster. So no arm is
      given up for good.

  - id: thompson-mean
    group: thompson
    prompt: Thompson sampling always pulls an arm whose posterior mean is greatest.
    key: false
    why: >-
      It draws one sample from each posterior, and pulls the arm with the greatest sample. So each
      arm is pulled with the posterior probability that it is the best.
    counterexample: >-
      The posteriors Beta$(2, 1)$ and Beta$(1, 2)$ have the means $2/3$ and $1/3$. The second arm is
      still pulled with probability $1/6$.

  - id: softmax-shift
    group: softmax
    prompt: >-
      Adding one constant to all the estimates leaves the softmax probabilities of the arms
      unchanged.
    key: true
    why: >-
      Every weight $e^{Q(a)/\tau}$ is multiplied by the same factor, which cancels. Only the
      differences between estimates matter.

  - id: two-settings
    group: adversarial
    prompt: How does an adversarial bandit differ from a stochastic one?
    key: Its rewards may be any bounded sequence, with no fixed distributions.
    wrong:
      - Its rewards come from fixed distributions that are hidden from the agent.
      - Its rewards are shown for all the arms, and not just the one pulled.
      - Its rewards are negative, so that the agent has a loss to keep small.
    why: >-
      In both, the agent sees only the reward of the arm that it pulls. With no true means to
      estimate, it is compared with the best single arm in hindsight.

  - id: against-adversary
    group: adversarial
    prompt: >-
      An opponent knows the agent's algorithm, and sets all the rewards in advance. What must the
      agent do to be sure that its expected regret grows more slowly than time?
    key: Pick its arms with some randomness.
    wrong:
      - Pull the arm of greatest upper confidence bound.
      - Try all the arms equally, then keep to the best.
      - Start with very high estimates.
    why: >-
      The opponent can foresee every pull of a deterministic algorithm, and make just that arm pay
      nothing. Exp3 avoids this by drawing its arm from a distribution.

  - id: bandit-or-mdp
    prompt: What does a general MDP have that a $k$-armed bandit lacks?
    key: Actions that affect which situation comes next.
    wrong:
      - Rewards that vary at random for the same action.
      - A need to try actions that do not look best.
      - Feedback only on the action that was taken.
    why: >-
      A bandit is an MDP with one state. It has random rewards, partial feedback and the need to
      explore, but an action has no effect on what later actions pay.

  - id: drifting-arms
    group: steps
    prompt: >-
      The arms' true means keep drifting. Which step size for an arm's $n$th reward is best suited
      to tracking them?
    key: $\alpha_n = 0.1$
    wrong:
      - $\alpha_n = 1/n$
      - $\alpha_n = 1/n^2$
      - $\alpha_n = 0.1/n$
    why: >-
      A constant step size gives recent rewards the most weight, so old ones fade. A step size that
      shrinks to $0$ reacts ever more slowly; $1/n$ weights all rewards alike.

  - id: temperature
    group: softmax
    prompt: >-
      Softmax picks an arm with probability proportional to $e^{Q(a)/\tau}$. The estimates all
      differ. What does it approach as $\tau$ falls to $0$, and as $\tau$ grows without limit?
    key: The greedy choice as $\tau$ falls, and a uniform choice as it grows.
    wrong:
      - A uniform choice as $\tau$ falls, and the greedy choice as it grows.
      - The greedy choice as $\tau$ falls, and the worst arm as it grows.
      - The worst arm as $\tau$ falls, and a uniform choice as it grows.
    why: >-
      A low temperature magnifies the differences between estimates, and a high one flattens them.
      At no temperature is a worse estimate preferred.

  - id: high-start
    group: explore
    prompt: >-
      A greedy agent starts with estimates far above any possible reward. Why does this make it try
      every arm?
    key: Each pull lowers that arm's estimate, so untried arms look better.
    wrong:
      - Each pull raises the other arms' estimates, until one of them leads.
      - High estimates make the agent take a random action more often.
      - High estimates make the step size larger for the untried arms.
    why: >-
      Every reward disappoints, so the agent moves on. The effect wears off, which makes it of
      little use if the arms change later.

  - id: use-what-you-know
    group: explore
    prompt: >-
      An agent that pulls the arm with the best estimate, for the sake of the reward now, is not
      exploring but ____.
    key: [exploiting, exploitation, exploit, exploits, exploiting its knowledge, greedy,
      being greedy, acting greedily]
    confusions: [exploring, exploration, explore]
    why: >-
      Exploiting makes the most of what is known. Exploring gives up some reward now, to learn what
      may bring more later.

  - id: shortfall
    group: regret
    prompt: >-
      The expected total reward of always pulling the best arm, minus the expected total that the
      agent collects, is called its ____.
    key: [regret, expected regret, pseudo-regret, expected pseudo-regret, total regret,
      cumulative regret, total expected regret, expected total regret, expected cumulative regret,
      cumulative expected regret, cumulative pseudo-regret]
    confusions: [reward, return, gap, error, advantage]
    why: >-
      Regret is the sum over the arms of each arm's gap below the best, times its expected number of
      pulls. A good algorithm makes it grow only like $\ln t$.

  - id: posterior-family
    group: thompson
    prompt: >-
      An arm pays $0$ or $1$, and the prior on its mean is uniform. After some pulls, the posterior
      on its mean is a ____ distribution.
    key: [Beta, Beta distribution, β, β distribution, Beta posterior, "Beta(alpha, beta)",
      "Beta(α, β)", "Beta(a, b)"]
    confusions: [Bernoulli, binomial, normal, Gaussian, gamma, uniform]
    why: >-
      The uniform prior is Beta$(1, 1)$. Each success adds $1$ to the first parameter, and each
      failure adds $1$ to the second. It is the rewards that are Bernoulli.

  - id: ucb-principle
    group: ucb
    prompt: >-
      UCB treats each arm as if it were as good as the data plausibly allow. This principle is
      called ____ in the face of uncertainty.
    key: [optimism, optimism in the face of uncertainty, optimistic, being optimistic,
      optimism under uncertainty, OFU]
    confusions: [pessimism, optimality, optimization, optimisation, exploration, greed]
    why: >-
      Either the hope is right and the arm pays well, or it is wrong and the pull shrinks the bound.
      Both outcomes are useful.

  - id: the-dilemma
    group: explore
    prompt: >-
      Explain the conflict between exploring and exploiting. What goes wrong for an agent that does
      only one of them?
    key: >-
      Exploiting takes the arm that looks best now, while exploring tries others to improve the
      estimates. An agent that only exploits may be stuck on a worse arm for ever. One that only
      explores never uses what it learns, and keeps paying for bad arms.
    rubric: [looks best now, improve the estimates, stuck on a worse arm, never uses what it learns]
    why: >-
      The conflict arises because only the pulled arm's reward is seen. The more steps are left, the
      more a better estimate is worth.

  - id: compare-settings
    group: adversarial
    prompt: >-
      What is assumed about the rewards in a stochastic bandit, and in an adversarial one? What is
      the agent's total reward compared with in each?
    key: >-
      In a stochastic bandit each arm's rewards come from a fixed distribution, and the agent is
      compared with the arm of highest mean. In an adversarial bandit the rewards are an arbitrary
      bounded sequence. The agent is then compared with the best single arm in hindsight.
    rubric: [fixed distribution, highest mean, arbitrary, best single arm in hindsight]
    why: >-
      Assuming less about the rewards has a price. UCB's regret on a given stochastic bandit grows
      like $\ln t$, while against an adversary the best guarantee grows like $\sqrt{t}$.

  - id: same-estimate
    prompt: >-
      Two arms have the same sample average. One has been pulled $5$ times and the other $500$
      times. With many steps still to go, which is the better one to pull next, and why?
    key: >-
      The arm with fewer pulls is better. Both promise the same reward now, but its estimate is more
      uncertain, so it has more chance of being much better than it looks. Pulling it gives more
      information for the later steps.
    rubric: [fewer pulls, more uncertain, more information]
    why: >-
      UCB and Thompson sampling take account of this uncertainty. An $\varepsilon$-greedy agent sees
      only the two equal estimates.
