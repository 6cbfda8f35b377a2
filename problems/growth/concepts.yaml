title: "Concepts: growth functions"
source: Learning From Data, section 2.1
pick: 4
minutes: 4
statement: >-
  Hypotheses give the labels $+1$ and $-1$, and the notation is that of *Learning From Data*.
questions:
  - id: shatter-at-break
    group: break
    prompt: >-
      If $k$ is the smallest break point of $\mathcal{H}$, then $\mathcal{H}$ shatters some set of
      $k$ points.
    key: false
    why: >-
      The break point is where shattering stops. No set of $k$ or more points is shattered, and some
      set of $k - 1$ points is.
    counterexample: >-
      Positive rays have the smallest break point $2$. On any two points they make only $3$ of the
      $4$ labellings: the left one cannot be $+1$ while the right one is $-1$.

  - id: one-bad-set
    group: quantifiers
    prompt: >-
      If $\mathcal{H}$ fails to shatter some set of $k$ distinct points, then $k$ is a break point
      of $\mathcal{H}$.
    key: false
    why: A break point needs every set of $k$ points to fail. One badly placed set proves nothing.
    counterexample: >-
      Lines in the plane make only $6$ labellings of $(0, 0)$, $(1, 1)$, $(2, 2)$. But they make all
      $8$ of $(0, 0)$, $(1, 0)$, $(0, 1)$, so $3$ is not a break point.

  - id: above-the-break
    group: break
    prompt: If $k$ is a break point of $\mathcal{H}$, then so is every larger whole number.
    key: true
    why: >-
      If a larger set were shattered, any $k$ of its points would be shattered too. "The" break
      point means the smallest.

  - id: power-bound
    group: sum
    prompt: $B(N, k) \le N^{k-1}$ for all $N \ge 2$ and $k \ge 2$.
    key: false
    why: >-
      This needs $k \ge 3$, since $B(N, 2) = N + 1$. The bound that holds throughout is
      $N^{k-1} + 1$.
    counterexample: $B(5, 2) = 6$, but $N^{k-1} = 5$.

  - id: infinite-set
    group: size
    prompt: A hypothesis set with infinitely many hypotheses always has an infinite VC dimension.
    key: false
    why: >-
      What counts is how many ways the hypotheses can label a finite set of points. Infinitely many
      of them may give the same labels.
    counterexample: >-
      There is a positive ray for every real threshold. Yet they make only $3$ labellings of $2$
      points, so their VC dimension is $1$.

  - id: finite-set
    group: size
    prompt: A set of $M$ hypotheses never has a VC dimension above $\log_2 M$.
    key: true
    why: >-
      To shatter $d$ points takes $2^d$ different labellings, and each needs a hypothesis of its
      own. So $2^d \le M$.

  - id: bound-is-met
    group: bounding
    prompt: >-
      If the smallest break point of $\mathcal{H}$ is $k$, then $m_\mathcal{H}(N) = B(N, k)$ for all
      $N$.
    key: false
    why: >-
      $B(N, k)$ is the most that any set with that break point can reach. A particular set may fall
      short of it.
    counterexample: >-
      Lines in the plane have the smallest break point $4$, and $m_\mathcal{H}(4) = 14$. But
      $B(4, 4) = 15$.

  - id: two-kinds
    group: sum
    prompt: >-
      Every growth function either equals $2^N$ for all $N$, or is bounded by a polynomial in $N$.
    key: true
    why: >-
      With no break point it is $2^N$. With a break point $k$, it is at most $B(N, k)$, a polynomial
      of degree $k - 1$. Nothing in between, such as $1.5^N$, is possible.

  - id: at-most-doubles
    prompt: $m_\mathcal{H}(N + 1) \le 2\,m_\mathcal{H}(N)$ always holds.
    key: true
    why: Each labelling of the first $N$ points extends to the new point in at most two ways.

  - id: show-at-least
    group: quantifiers
    prompt: Which statement says just the same as "the VC dimension is at least $d$"?
    key: Some set of $d$ points is shattered.
    wrong:
      - Every set of $d$ points is shattered.
      - No set of $d + 1$ points is shattered.
      - Some set of $d + 1$ points is not shattered.
    why: >-
      The growth function takes the best placing of the points, so one shattered set is enough. That
      no set of $d + 1$ points is shattered says $d_\text{VC} \le d$.

  - id: what-is-counted
    group: definition
    prompt: What does $m_\mathcal{H}(N)$ count?
    key: The labellings that $\mathcal{H}$ makes of $N$ points, placed to give the most.
    wrong:
      - The labellings that $\mathcal{H}$ makes of $N$ points, placed to give the fewest.
      - The labellings that $\mathcal{H}$ makes of $N$ points, on average over placings.
      - The hypotheses of $\mathcal{H}$ that label $N$ given points with no error.
    why: >-
      Taking the maximum makes it depend on $\mathcal{H}$ and $N$ alone, and not on the data, the
      target or the input distribution.

  - id: what-is-b
    group: bounding
    prompt: What is $B(N, k)$?
    key: The most labellings of $N$ points such that no $k$ of the points are shattered.
    wrong:
      - The most labellings of $N$ points such that no $k - 1$ of the points are shattered.
      - The fewest labellings of $N$ points such that some $k$ of the points are shattered.
      - The number of labellings of $N$ points such that just $k$ of the points are positive.
    why: >-
      It mentions no hypothesis set. So it bounds $m_\mathcal{H}(N)$ for every $\mathcal{H}$ that
      has the break point $k$.

  - id: twins-step
    group: recursion
    prompt: >-
      A list of labellings of $N$ points shatters no $k$ of them. Of its patterns on the first
      $N - 1$ points, $\beta$ appear with both signs of $\mathbf{x}_N$. Why is
      $\beta \le B(N - 1, k - 1)$?
    key: If these shattered $k - 1$ points, the list would shatter those and $\mathbf{x}_N$.
    wrong:
      - If these shattered $k - 1$ points, the list would shatter all of the $N$ points.
      - Dropping a point from any list lowers its smallest break point by one.
      - These make up at most half of the list, and halving lowers $k$ by one.
    why: >-
      Each of these patterns comes with both signs of $\mathbf{x}_N$, so that point can be added to
      any set that they shatter. That would make $k$ shattered points, which is ruled out.

  - id: all-patterns-step
    group: recursion
    prompt: >-
      A list of labellings of $N$ points shatters no $k$ of them. Of its patterns on the first
      $N - 1$ points, $\alpha$ appear with one sign of $\mathbf{x}_N$, and $\beta$ with both. Which
      pair of statements must hold?
    key: The list has $\alpha + 2\beta$ rows, and $\alpha + \beta \le B(N - 1, k)$.
    wrong:
      - The list has $\alpha + \beta$ rows, and $\alpha + \beta \le B(N - 1, k)$.
      - The list has $\alpha + \beta$ rows, and $\alpha + \beta \le B(N - 1, k - 1)$.
      - The list has $\alpha + 2\beta$ rows, and $\alpha + \beta \le B(N - 1, k - 1)$.
    why: >-
      With $\mathbf{x}_N$ dropped, $\alpha + \beta$ different patterns are left, and they still
      shatter no $k$ points. Adding $\beta \le B(N - 1, k - 1)$ gives the recursion.

  - id: from-break-point
    group: break
    prompt: The smallest break point of $\mathcal{H}$ is $5$. Which of these must be true?
    key:
      - $d_\text{VC} = 4$
      - $m_\mathcal{H}(3) = 8$
      - $m_\mathcal{H}(6) < 64$
    wrong:
      - $m_\mathcal{H}(5) = 32$
      - $m_\mathcal{H}(5) = 31$
    why: >-
      $m_\mathcal{H}(N) = 2^N$ up to $N = 4$, and it is less from $N = 5$ on. How much less depends
      on $\mathcal{H}$: $B(5, 5) = 31$ is only an upper bound.

  - id: one-pattern
    group: definition
    prompt: >-
      The pattern of labels $(h(\mathbf{x}_1), \ldots, h(\mathbf{x}_N))$ that one hypothesis gives
      to $N$ points splits them in two. *Learning From Data* calls such a pattern a ____.
    key: [dichotomy, dichotomies]
    confusions: [hypothesis, shattering, growth function, break point]
    why: >-
      Many hypotheses can give the same dichotomy. Counting dichotomies in place of hypotheses gives
      a finite number, at most $2^N$.

  - id: all-patterns
    group: quantifiers
    prompt: >-
      If $\mathcal{H}$ can give a set of $N$ points all $2^N$ patterns of labels, it is said to ____
      the set.
    key: [shatter, shatters, shattered, shattering, shatter the set, shatter it, fully shatter]
    confusions: [scatter, separate, break, span, classify]
    why: >-
      To shatter a set is to fit it however it is labelled. A perfect fit on such a set is then no
      evidence about the target.

  - id: too-many-points
    group: break
    prompt: >-
      If no set of $k$ points can be given all $2^k$ patterns of labels by $\mathcal{H}$, then $k$
      is called a ____ of $\mathcal{H}$.
    key: [break point, breaking point, break points]
    confusions: [VC dimension, growth function, fixed point, shatter point]
    why: >-
      From a break point on, $m_\mathcal{H}(N) < 2^N$. The smallest break point is one more than the
      VC dimension.

  - id: largest-full
    group: break
    prompt: The largest $N$ for which $m_\mathcal{H}(N) = 2^N$ is called the ____ of $\mathcal{H}$.
    key: [VC dimension, Vapnik-Chervonenkis dimension, VC dim, VC, d_VC, VCD, Vapnik-Chervonenkis,
      "Vapnik-Chervonenkis (VC) dimension", VC dimension d_VC]
    confusions: [break point, growth function, dimension]
    why: >-
      The VC dimension is the size of the largest set that is shattered. The smallest break point is
      one more.

  - id: binomial-sum
    prompt: >-
      The result that bounds $B(N, k)$ by a sum of binomial coefficients is known as ____ lemma.
    key: [Sauer's, Sauer, Sauer's lemma, Sauer lemma, Sauer-Shelah, Sauer-Shelah's,
      Sauer-Shelah lemma, Sauer-Shelah-Perles, Perles-Sauer-Shelah, Vapnik-Chervonenkis-Sauer]
    confusions: [Hoeffding's, Hoeffding, Pascal's, Markov's]
    why: >-
      Sauer's lemma says $B(N, k) \le \sum_{i=0}^{k-1} \binom{N}{i}$. The sum stops at $k - 1$,
      which is the VC dimension when $k$ is the smallest break point.

  - id: prove-recursion
    group: recursion
    prompt: Outline the proof that $B(N, k) \le B(N - 1, k) + B(N - 1, k - 1)$.
    key: >-
      Take a largest list, drop the last point, and count each distinct pattern once, and then again
      each pattern that came with both signs of that point. There are at most $B(N - 1, k)$ distinct
      patterns, since they shatter no $k$ points. At most $B(N - 1, k - 1)$ have both signs: if
      these shattered $k - 1$ points, adding the last point would give $k$ shattered points.
    rubric: [drop the last point, distinct patterns, both signs, adding the last point]
    why: >-
      In the book's letters, the list has $\alpha + 2\beta$ rows, with
      $\alpha + \beta \le B(N - 1, k)$ and $\beta \le B(N - 1, k - 1)$. Induction then gives
      $B(N, k) \le \sum_{i=0}^{k-1} \binom{N}{i}$.

  - id: prove-dimension
    group: quantifiers
    prompt: What two things must you show to prove that a hypothesis set has the VC dimension $d$?
    key: >-
      Show that some set of $d$ points is shattered, by giving a hypothesis for each of its
      labellings. Then show that no set of $d + 1$ points is shattered: however they are placed,
      some labelling cannot be made.
    rubric: [some set, each of its labellings, no set, however they are placed]
    why: >-
      For the lower bound you choose the points, and must meet every labelling. For the upper bound
      you must meet every placing, and you choose the labelling.

  - id: why-it-matters
    group: sum
    prompt: Why does having a break point matter for generalization?
    key: >-
      With a break point, the growth function is bounded by a polynomial in the number of examples.
      In the VC bound it multiplies a decaying exponential, which wins. So with enough data, the
      in-sample error is very likely close to the out-of-sample error.
    rubric: [polynomial, decaying exponential, close to the out-of-sample error]
    why: >-
      With no break point, $m_\mathcal{H}(2N) = 4^N$ outgrows the factor $e^{-\varepsilon^2 N/8}$ of
      the VC bound, and the bound says nothing for any $N$.

  - id: count-the-rays
    prompt: >-
      A positive ray labels a real number $+1$ if it is above a threshold, and $-1$ otherwise.
      Derive the growth function of the positive rays.
    key: >-
      Take $N$ distinct points, which cut the line into $N + 1$ regions. All thresholds in the same
      region give the same labels, and different regions give different labels. So there are $N + 1$
      labellings, wherever the points are.
    rubric: [regions, same labels, different labels]
    why: >-
      To find a growth function, place the points as well as you can, and count the choices that
      change some label. Intervals choose two of the regions, or hold no point:
      $\binom{N+1}{2} + 1$.
