title: "Concepts: learning and the perceptron"
source: Learning From Data, sections 1.1, 1.2 and 3.1
pick: 4
minutes: 4
statement: >-
  PLA is the perceptron learning algorithm, with the bias input $x_0 = 1$, where a score
  $\mathbf{w}^T\mathbf{x}$ of $0$ counts as a mistake.
questions:
  - id: any-order
    group: halting
    prompt: >-
      If some weights give $y\,\mathbf{w}^T\mathbf{x} > 0$ on all of a finite data set, PLA always
      halts, in whatever order it takes the mistakes.
    key: true
    why: >-
      The convergence proof uses only that each update is made on a mistake. The order can change
      the number of updates and the final weights.

  - id: halts-anyway
    group: halting
    prompt: >-
      If no weights classify all the data correctly, PLA halts at weights with the fewest possible
      mistakes.
    key: false
    why: >-
      It halts only when no mistake is left, so on such data it runs for ever. Its latest weights
      need not be good ones either.
    counterexample: >-
      Give $x = 1, 2, 3$ the labels $+1, -1, +1$. No threshold fits them. Started from $0$ and
      visiting them in turn, PLA comes back to weights that it has had before, and loops.

  - id: one-update-fixes
    group: update
    prompt: Right after PLA updates on an example, it classifies that example correctly.
    key: false
    why: >-
      The update moves the score in the right direction, but by a fixed amount, which may be too
      little.
    counterexample: >-
      Take $\mathbf{w} = (-5, 0)$, $\mathbf{x} = (1, 1)$ and $y = +1$. The update gives
      $\mathbf{w} = (-4, 1)$. The score goes from $-5$ to $-3$, and is still wrong.

  - id: right-direction
    group: update
    prompt: >-
      An update of PLA increases $y\,\mathbf{w}^T\mathbf{x}$ for the example that it is made on.
    key: true
    why: >-
      It adds $y^2\,\mathbf{x}^T\mathbf{x} = \|\mathbf{x}\|^2$, which is positive. The scores of the
      other examples may get better or worse.

  - id: errors-only-fall
    group: pocket
    prompt: >-
      On data that a line separates, an update of PLA never increases the number of misclassified
      examples.
    key: false
    why: >-
      An update looks at one example, and may spoil others. What improves steadily is the inner
      product with a separator, not $E_\text{in}$.
    counterexample: >-
      Give $x = 1, 2, 3$ the labels $+1, +1, -1$. The weights $(w_0, w_1) = (1, 0)$ get only the
      last one wrong. Updating on it gives $(0, -3)$, which gets the other $2$ wrong.

  - id: rate-irrelevant
    prompt: >-
      Start PLA from $\mathbf{w} = 0$, with a fixed order of visits. Adding $0.1\,y\mathbf{x}$ at
      each update, in place of $y\mathbf{x}$, leaves the sequence of mistakes unchanged.
    key: true
    why: >-
      Every weight vector is then just $0.1$ times what it was. A positive factor changes the sign
      of no score.

  - id: same-boundary
    group: halting
    prompt: >-
      Started from $\mathbf{w} = 0$ on data that a line separates, PLA ends at the same boundary in
      whatever order it takes the mistakes.
    key: false
    why: >-
      It stops at the first separator that it meets. That need not be unique, or have the widest
      margin.
    counterexample: >-
      Give $x = 2$ the label $+1$, and $x = -1$ the label $-1$. Taking $x = 2$ first, PLA halts at
      $(w_0, w_1) = (1, 2)$. Taking the other first, it halts at $(-1, 1)$. The boundaries are
      $x = -1/2$ and $x = 1$.

  - id: bound-ignores-n
    group: proof
    prompt: >-
      The bound $R^2/\rho^2$ on the updates of PLA from $\mathbf{w} = 0$ stays the same if more
      examples are added that change neither the radius $R$ nor the margin $\rho$.
    key: true
    why: >-
      The number of examples does not enter the proof. More of them make each search for a mistake
      slower, but allow no more updates.

  - id: two-inequalities
    group: proof
    prompt: >-
      PLA starts from $0$, and $\mathbf{w}^*$ separates the data. What does the convergence proof
      show about the weights after $t$ updates?
    key: >-
      $\mathbf{w}^T\mathbf{w}^*$ grows at least like $t$, and $\|\mathbf{w}\|$ at most like
      $\sqrt{t}$.
    wrong:
      - >-
        $\mathbf{w}^T\mathbf{w}^*$ grows at most like $\sqrt{t}$, and $\|\mathbf{w}\|$ at least like
        $t$.
      - >-
        $\mathbf{w}^T\mathbf{w}^*$ grows at least like $t$, and $\|\mathbf{w}\|$ shrinks at each
        update.
      - $\|\mathbf{w} - \mathbf{w}^*\|$ shrinks at each update, and reaches $0$ at the last one.
    why: >-
      So the cosine of the angle between them is at least a constant times $\sqrt{t}$. A cosine
      cannot pass $1$, so the updates must stop.

  - id: what-is-unknown
    group: parts
    prompt: In the standard supervised learning problem, which of these are unknown to the learner?
    key:
      - The target function.
      - The distribution of the inputs.
    wrong:
      - The hypothesis set.
      - The labels of the training examples.
      - The learning algorithm.
    why: >-
      The target and the input distribution belong to the world, and show themselves only through
      the data. The hypothesis set and the algorithm are the learner's own choices.

  - id: learning-model
    group: parts
    prompt: Which two parts of a learning problem together make up the *learning model*?
    key: The hypothesis set and the learning algorithm.
    wrong:
      - The target function and the hypothesis set.
      - The training examples and the learning algorithm.
      - The final hypothesis and the target function.
    why: >-
      They are the two parts that we choose. For example, the perceptrons are a hypothesis set, and
      PLA is an algorithm that picks one of them.

  - id: by-output
    group: output
    prompt: >-
      A learner is trained to read a handwritten digit, and to output which of $0$ to $9$ it is.
      What kind of problem is this, by its output?
    key: Multiclass classification.
    wrong:
      - Binary classification.
      - Regression on one real output.
      - Structured prediction.
    why: >-
      The output is one of ten categories. They are written as numbers, but reading a $3$ as a $4$
      is no better than reading it as a $9$.

  - id: by-label
    group: labels
    prompt: >-
      A learner is never told the right output. It tries an output, and gets a score for that output
      alone. What kind of learning is this?
    key: Reinforcement learning.
    wrong:
      - Supervised learning.
      - Unsupervised learning.
      - Semi-supervised learning.
    why: >-
      Supervised data give the right output, semi-supervised data give it for some inputs, and
      unsupervised data give no feedback. A score says how good a try was, but not what would have
      been best.

  - id: by-protocol
    group: protocol
    prompt: >-
      A mail filter gets messages one at a time, in an order that it does not control. It predicts,
      is told the true label, and updates itself. Which protocol is this?
    key: Online learning.
    wrong:
      - Batch learning.
      - Active learning.
      - Transfer learning.
    why: >-
      A batch learner gets all its data at once. An online learner takes the examples as they come.
      An active learner chooses which inputs to have labelled.

  - id: by-input
    prompt: >-
      Input features may be concrete (with a meaning that bears on the task), raw (simple
      measurements), or abstract (with no physical meaning). Which input is abstract?
    key: A viewer's account number, for suggesting films.
    wrong:
      - The grey level of each pixel, for reading digits.
      - A coin's mass and diameter, for sorting coins.
      - The samples of a sound wave, for recognizing speech.
    why: >-
      An account number says nothing by itself, so useful features must be learned for it. Pixels
      and sound samples are raw, and mass and diameter are concrete.

  - id: can-be-split
    group: halting
    prompt: >-
      A data set whose two classes lie strictly on opposite sides of some hyperplane is called ____.
    key: [linearly separable, separable, linear separable, linearly separable data,
      a linearly separable data set, linear separability, linearly separated,
      strictly linearly separable, strictly separable]
    confusions: [linearly independent, shattered, linear, inseparable, non-separable,
      linearly inseparable, non-linearly separable]
    why: >-
      PLA halts exactly when the data are linearly separable. This is a property of one labelling,
      while shattering is about all of them.

  - id: ideal-rule
    group: parts
    prompt: >-
      The unknown function $f$ that gives each input its correct output, and that learning tries to
      approximate, is called the ____ function.
    key: [target, target function, unknown target, unknown target function, true, true function,
      true target, ground truth, ground-truth function, target concept, concept, labeling,
      labelling, labeling function, labelling function]
    confusions: [hypothesis, final hypothesis, objective, loss, growth]
    why: >-
      The target $f$ is fixed and unknown. The algorithm picks a final hypothesis $g$ from
      $\mathcal{H}$, in the hope that $g \approx f$.

  - id: keeps-the-best
    group: pocket
    prompt: >-
      One variant of PLA makes the same updates, but stores the weights with the least $E_\text{in}$
      so far, and returns those. It is called the ____ algorithm.
    key: [pocket, pocket algorithm, pocket PLA, pocket perceptron, pocket learning,
      pocket learning algorithm, pocket perceptron algorithm]
    confusions: [perceptron, averaged perceptron, voted perceptron, greedy]
    why: >-
      The error of the stored weights never rises, so the pocket algorithm is useful on data that no
      line separates. Its cost is finding $E_\text{in}$ after every update.

  - id: no-labels
    group: labels
    prompt: Learning from inputs alone, with no labels or rewards, is called ____ learning.
    key: [unsupervised, unsupervised learning, non-supervised, self-supervised,
      self-supervised learning]
    confusions: [supervised, semi-supervised, reinforcement, active]
    why: >-
      Unsupervised learning looks for structure in the inputs themselves, such as clusters or a
      density.

  - id: real-output
    group: output
    prompt: >-
      Supervised learning in which the output is a real number, such as a price, is called ____.
    key: [regression, a regression problem, a regression task, regression analysis,
      regression learning, real-valued regression]
    confusions: [classification, logistic regression, clustering, regularization]
    why: >-
      Regression predicts a quantity, so an error has a size. Classification predicts one of a few
      categories.

  - id: asks-for-labels
    group: protocol
    prompt: A learner that chooses which inputs to have labelled is doing ____ learning.
    key: [active, active learning, query, query learning, query-based, active supervised]
    confusions: [online, batch, passive, reinforcement, semi-supervised, adaptive]
    why: >-
      An active learner asks about the inputs that would tell it most. This can save many labels
      when they are costly.

  - id: five-parts
    group: parts
    prompt: Name the five main parts of a supervised learning problem, and say how they are related.
    key: >-
      An unknown target function gives the labels of the training examples. A learning algorithm
      uses those examples to choose from a hypothesis set. What it chooses is the final hypothesis,
      which should approximate the target on new inputs.
    rubric: [target function, training examples, learning algorithm, hypothesis set,
      final hypothesis]
    why: >-
      In symbols, $\mathcal{A}$ uses $\mathcal{D}$ to pick $g$ from $\mathcal{H}$, so that
      $g \approx f$. The target itself need not be in $\mathcal{H}$.

  - id: when-it-halts
    group: halting
    prompt: >-
      On which finite data sets does PLA halt? Sketch why it does, starting from $\mathbf{w} = 0$.
    key: >-
      It halts exactly when the data are linearly separable. The inner product of the weights with a
      fixed separator grows at least linearly in the number of updates, while their length grows at
      most like its square root. The cosine between them cannot exceed one, so the updates must
      stop.
    rubric: [linearly separable, inner product, square root, cannot exceed one]
    why: >-
      For a separator of length $1$ and margin $\rho$, and inputs of length at most $R$, the proof
      gives $t\rho \le \|\mathbf{w}\| \le \sqrt{t}\,R$. So $t \le R^2/\rho^2$.

  - id: why-a-bias
    prompt: >-
      Why is a constant input $x_0 = 1$ added to each example? What could a perceptron not do
      without it?
    key: >-
      It turns the threshold into one more weight, the bias, which is learned by the same update as
      the others. Without it, the boundary must pass through the origin. Some data that a line
      separates could then not be fitted.
    rubric: [threshold, same update, through the origin]
    why: >-
      On a line, the points $1$ and $3$ can get different labels only with a bias, since $w$ and
      $3w$ have the same sign.
