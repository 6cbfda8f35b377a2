title: "Concepts: probability"
source: Elementary probability
pick: 4
minutes: 4
statement: Every random variable here takes finitely many values.
questions:
  - id: exclusive-independent
    group: exclusive
    prompt: >-
      Two events that have positive probabilities and cannot happen together are always independent.
    key: false
    why: >-
      They are strongly dependent: once one has happened, the other is ruled out. Independence needs
      $P(A \cap B) = P(A)P(B)$, which is positive here.
    counterexample: >-
      Roll a fair die, with $A = \{1, 2\}$ and $B = \{3, 4, 5\}$. Then $P(A \cap B) = 0$, but
      $P(A)P(B) = 1/6$.

  - id: mean-of-sum
    group: moments
    prompt: $E[X + Y] = E[X] + E[Y]$ holds however $X$ and $Y$ depend on each other.
    key: true
    why: >-
      Expectation is a weighted sum over outcomes, and sums can be split. This is why an expected
      return splits into the expected next reward and the expected rest.

  - id: mean-of-product
    group: moments
    prompt: $E[XY] = E[X]\,E[Y]$ holds for any two random variables $X$ and $Y$.
    key: false
    why: >-
      It holds when they are independent. In general the two sides differ by the covariance of $X$
      and $Y$.
    counterexample: >-
      Let $X$ be $0$ or $1$ with equal chances, and $Y = X$. Then $E[XY] = 1/2$, but
      $E[X]\,E[Y] = 1/4$.

  - id: swap-condition
    group: bayes
    prompt: If $P(A \mid B) > 1/2$, then $P(B \mid A) > 1/2$.
    key: false
    why: >-
      The two have the same numerator $P(A \cap B)$, but one divides by $P(B)$ and the other by
      $P(A)$.
    counterexample: >-
      Roll a fair die, with $A = \{2, 4, 6\}$ and $B = \{6\}$. Then $P(A \mid B) = 1$, but
      $P(B \mid A) = 1/3$.

  - id: evidence-both-ways
    group: bayes
    prompt: If $P(A \mid B) > P(A)$, then $P(B \mid A) > P(B)$.
    key: true
    why: Multiplied out, both say that $P(A \cap B) > P(A)P(B)$, which treats the two events alike.

  - id: union-at-most
    group: union
    prompt: $P(A \cup B) \le P(A) + P(B)$ holds for any two events, independent or not.
    key: true
    why: >-
      $P(A \cup B) = P(A) + P(B) - P(A \cap B)$, and the last term is at least $0$. This is the
      union bound.

  - id: in-pairs
    prompt: >-
      If each two of the events $A$, $B$ and $C$ are independent, then
      $P(A \cap B \cap C) = P(A)P(B)P(C)$.
    key: false
    why: >-
      Independence in pairs is weaker than independence of all three. Two events together may settle
      the third, though neither says anything alone.
    counterexample: >-
      Toss two fair coins. Let $A$ be heads on the first, $B$ heads on the second, and $C$ that they
      match. Each pair has probability $1/4$, as independence needs. All three together have $1/4$
      too, not $1/8$.

  - id: mean-of-max
    prompt: $E[\max(X, Y)]$ is never less than the larger of $E[X]$ and $E[Y]$.
    key: true
    why: >-
      The maximum is at least $X$ and at least $Y$ on every outcome, so its mean is at least each
      mean. It is often more, which is why the largest of several noisy estimates tends to be too
      high.

  - id: union-exact
    group: union
    prompt: >-
      $A$ and $B$ have positive probabilities. Which condition gives $P(A \cup B) = P(A) + P(B)$?
    key: $A$ and $B$ are mutually exclusive.
    wrong:
      - $A$ and $B$ are independent of each other.
      - $A$ and $B$ are equally likely.
      - $A$ is contained in $B$.
    why: >-
      The sum counts $A \cap B$ twice, so it is exact only when that has probability $0$. For
      independent events, $P(A)P(B)$ must still be taken off.

  - id: sums-to-one
    group: dynamics
    prompt: An MDP has the dynamics $p(s', r \mid s, a)$. Which sum must equal $1$?
    key: The sum over $s'$ and $r$, with $s$ and $a$ fixed.
    wrong:
      - The sum over $s$ and $a$, with $s'$ and $r$ fixed.
      - The sum over $s'$ and $a$, with $s$ and $r$ fixed.
      - The sum over $s'$ alone, with $r$, $s$ and $a$ fixed.
    why: >-
      A conditional distribution sums to $1$ over what stands before the bar. Summing over $s'$
      alone gives the probability of the reward $r$.

  - id: at-least-once
    prompt: >-
      Each of $n$ independent trials succeeds with probability $p$. What is the probability that at
      least one succeeds?
    key: $1 - (1 - p)^n$
    wrong:
      - $1 - p^n$
      - $np$
      - $np(1 - p)^{n-1}$
    why: >-
      All of them fail with probability $(1 - p)^n$, and this is the opposite event. $np$ is only an
      upper bound, and $np(1 - p)^{n-1}$ is the chance of exactly one success.

  - id: spread-of-mean
    group: averages
    prompt: >-
      A sample mean is taken of $4N$ independent draws from one distribution, instead of $N$. What
      happens to its standard deviation?
    key: It is divided by $2$.
    wrong:
      - It is divided by $4$.
      - It is divided by $16$.
      - It stays the same.
    why: >-
      The variance of the mean is $\sigma^2/N$, so its standard deviation is $\sigma/\sqrt{N}$.
      Twice the accuracy costs four times the data.

  - id: right-on-average
    prompt: >-
      An estimator whose expected value equals the quantity that it estimates is said to be ____.
    key: [unbiased, unbiassed, an unbiased estimator, an unbiased estimate, mean-unbiased,
      non-biased, not biased, bias-free]
    confusions: [biased, biassed, consistent, efficient]
    why: >-
      Unbiased means right on average, at the sample size in hand. *Consistent* means that it
      converges to the truth as the sample grows. Neither implies the other.

  - id: long-run
    group: averages
    prompt: >-
      The mean of more and more independent draws from one distribution converges to their expected
      value. This is the law of ____.
    key: [large numbers, law of large numbers, weak law of large numbers,
      strong law of large numbers, LLN, WLLN, SLLN, big numbers]
    confusions: [central limit theorem, total probability, total expectation, averages]
    why: >-
      The law of large numbers is why averaging sampled rewards or returns works. The central limit
      theorem says more: it gives the shape of the error that is left.

  - id: sum-out
    group: dynamics
    prompt: >-
      Summing a joint distribution $p(x, y)$ over all $y$ gives what is called the ____ distribution
      of $x$.
    key: [marginal, marginal distribution, marginal probability, marginal probability distribution,
      marginalized, marginalised, unconditional]
    confusions: [conditional, joint, posterior]
    why: >-
      A marginal sums the other variable out, as in $p(s' \mid s, a) = \sum_r p(s', r \mid s, a)$. A
      conditional fixes the other variable and divides by its probability.

  - id: two-relations
    group: exclusive
    prompt: >-
      Explain the difference between independent events and mutually exclusive events. Can two
      events of positive probability be both?
    key: >-
      Independent events say nothing about each other, so the probability of both is the product of
      their probabilities. Mutually exclusive events cannot happen together, so the probability of
      both is zero. They cannot be both, since a product of positive numbers is not zero.
    rubric: [product of their probabilities, cannot happen together, cannot be both]
    why: >-
      Exclusion is about which outcomes the events share. Independence is about their probabilities,
      and it needs the events to overlap by just the right amount.

  - id: from-dynamics
    group: dynamics
    prompt: >-
      You are given $p(s', r \mid s, a)$ for one state and action. Say how to find the probability
      of a next state $s'$, and the expected reward.
    key: >-
      For the probability of the next state, fix that state and sum over all rewards. For the
      expected reward, multiply each reward by its probability, and sum over all next states and
      rewards.
    rubric: [sum over all rewards, multiply each reward by its probability,
      sum over all next states and rewards]
    why: >-
      In symbols, $p(s' \mid s, a) = \sum_r p(s', r \mid s, a)$ and
      $r(s, a) = \sum_{s', r} r\,p(s', r \mid s, a)$. A plain average of the rewards would ignore
      how likely each is.

  - id: rare-fault
    prompt: >-
      A test is right $99\%$ of the time, on faulty parts and on sound ones. One part in $10000$ is
      faulty. Explain why most parts that fail the test are sound.
    key: >-
      Sound parts are far more common, so the base rate of faults is tiny. The test's rare errors on
      the many sound parts give more false alarms than there are faulty parts in all.
    rubric: [base rate, false alarms]
    why: >-
      Of a million parts, $100$ are faulty, and about $99$ of those fail. About $9999$ sound ones
      fail too, so only about $1\%$ of the failures are real.
