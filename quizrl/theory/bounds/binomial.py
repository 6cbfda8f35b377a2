"""The exact law of a sample's frequency, and of the luckiest of M (Learning From Data, 1.3)."""

from collections.abc import Sequence

from quizrl.notation.decimals import HALF
from quizrl.notation.evaluate import evaluate
from quizrl.notation.tree import ONE, Expr, Name, Num, Rational, lift, op, total
from quizrl.theory.bounds.hoeffding import NO_UNION, filled, hoeffding, named
from quizrl.theory.bounds.logarithms import decimal
from quizrl.worksheet import Rule, Sheet

NO_COEFFICIENT = "left out the binomial coefficient"
SWAPPED = "swapped mu and 1 - mu"
ONE_TERM = "took only one count, and not all those in the event"
IN_COUNTS = "measured the deviation in counts, and not as a fraction of the sample"
WRONG_WAY = "rounded the number of hypotheses the wrong way"
ADDED = "added the chances, although the events can happen together"
FOR_NONE = "found the chance that it happens to none"

MAX_TERMS = 12  # past this, a probability is one step and not one for each count
MAX_BITS = 13_000  # Python prints no whole number that is much longer

BINOMIAL = Rule(
    "The chance of a count of exactly $k$", r"p_k = \binom{N}{k} \mu^k (1 - \mu)^{N - k}"
)
ANY = Rule(
    "At least one of $M$ independent events, each of chance $P$",
    r"1 - (1 - P)^M = 1 - e^{M \ln(1 - P)}",
)


def exactly(sheet: Sheet, n: int, mu: Name, k: int, why: str = "") -> Name:
    ways, one_order = op("binomial", n, k), mu**k * (1 - mu) ** (n - k)
    slips: dict[str, Expr] = {NO_COEFFICIENT: one_order} if 0 < k < n else {}
    if mu.value != Num(HALF) and 2 * k != n:
        slips[SWAPPED] = ways * (1 - mu) ** k * mu ** (n - k)
    return sheet.step(f"p_{k}", ways * mu**k * (1 - mu) ** (n - k), slips, BINOMIAL, why)


def among(
    sheet: Sheet, n: int, mu: Name, counts: Sequence[int], first: Name | None = None, why: str = ""
) -> Name:
    """P, the chance that the count is one of these. `first` is the first's, if it is recorded."""
    if len(counts) > MAX_TERMS:
        why = f"Add $p_k$ over the {len(counts):,} counts in the event."
        value = _sum(n, evaluate(mu).number, counts)
        return sheet.step("P", Name("P", Num(value)), rule=BINOMIAL, why=why)
    terms = [first if first and k == counts[0] else exactly(sheet, n, mu, k, why) for k in counts]
    slips = {ONE_TERM: terms[0]} if len(terms) > 1 else {}
    return sheet.step("P", total(terms), slips, why=why)


def _sum(n: int, mu: Rational, counts: Sequence[int]) -> Rational:
    """In whole numbers, each term from the one before."""
    hit, miss, wanted = mu.p, mu.q - mu.p, set(counts)
    if not miss:
        return Rational(n in wanted)
    term, found = miss**n, 0 * miss
    for k in range(max(wanted) + 1):
        found += term if k in wanted else 0
        term = term * ((n - k) * hit) // ((k + 1) * miss)
    return Rational(found, mu.q**n)


def deviating(n: int, mu: Rational, gap: Rational, signs: Sequence[int], strict: bool) -> list[int]:
    """The counts whose frequency is `gap` or more from mu, above it (+1) or below it (-1)."""
    excess = {k: max(sign * (Rational(k, n) - mu) for sign in signs) - gap for k in range(n + 1)}
    return [k for k, over in excess.items() if over > 0 or (over == 0 and not strict)]


def tail(n: int, mu: Rational, k: int, both: bool) -> list[int]:
    """k, and then the other counts that are as far from the mean, on its side or on both."""
    gap = Rational(k, n) - mu
    signs = [1, -1] if both else [1 if gap > 0 else -1]
    return [k, *(x for x in deviating(n, mu, abs(gap), signs, strict=False) if x != k)]


def tail_and_bound(sheet: Sheet, n: int, mu: Name, k: int, both: bool, sides: str) -> None:
    """The exact chance of the tail from k, and then Hoeffding's bound on it."""
    mean = evaluate(mu).number
    counts = tail(n, mean, k, both)
    why = rf"The event holds for $K \in \{{{', '.join(map(str, sorted(counts)))}\}}$."
    among(sheet, n, mu, counts, exactly(sheet, n, mu, k), why)
    gap = op("abs", lift(k) / n - mu)
    why = rf"Of the counts in the event, none brings $\nu$ nearer to $\mu$ than ${k}$ does."
    epsilon = sheet.step("epsilon", gap, {IN_COUNTS: op("abs", k - n * mu)}, why=why)
    why = r"The bound does not use $\mu$ itself, so it may be far above the exact chance."
    if both and sides == "one-sided":
        why += " The event has two sides, so add the bound for each."
    formula = hoeffding("delta", "two-sided" if both else sides, ONE)
    sheet.step("b", *filled(formula, named(N=n) | {"epsilon": epsilon}), why=why)


def at_least_one(sheet: Sheet, name: str, chance: Name, count: Name) -> Name:
    """As an exponential, since the power would be a fraction of hundreds of digits."""
    log: Expr = op("ln", 1 - chance)
    if evaluate(count).number * evaluate(chance).number.height_bits() > MAX_BITS:
        log = Name("ln(1−P)", decimal(log))  # SymPy would multiply the exponential out
    none = op("exp", count * log)
    return sheet.step(name, 1 - none, {ADDED: count * chance, FOR_NONE: none}, ANY)


def luckiest(sheet: Sheet, n: int, mu: Name, k: int, count: Name, sides: str) -> Name:
    """The chance that one of M has k errors at most: exactly, and by two bounds. Returns P."""
    chance = among(sheet, n, mu, range(k + 1))
    at_least_one(sheet, "Q", chance, count)
    why = "The chance of a union is at most the sum of the chances, however the events depend."
    sheet.step("U", count * chance, {NO_UNION: chance}, why=why)
    why = r"Take for $\varepsilon$ the least distance from $\mu$ down to a lucky error rate."
    epsilon = sheet.step("epsilon", mu - lift(k) / n, why=why)
    why = "Bound $P$ by Hoeffding's inequality, and add over all $M$. A sum past $1$ says nothing."
    known = named(N=n) | {"M": count, "epsilon": epsilon}
    sheet.step("b", *filled(hoeffding("delta", sides), known), why=why)
    return chance


def crowd(sheet: Sheet, chance: Name, level: Name, is_safe: bool) -> Name:
    """The most hypotheses whose union bound is within a level, or the fewest that reach it."""
    if is_safe:
        real = sheet.step("m'", level / chance, why=r"Solve $M' P \le \delta$.")
        why = "One more would take the bound past the level, so round down."
        return sheet.step("M'", op("floor", real), {WRONG_WAY: op("ceil", real)}, why=why)
    why = r"Solve $1 - (1 - P)^{M'} \ge \delta$ by taking logarithms, and round up."
    size = op("ln", 1 - level) / op("ln", 1 - chance)
    real = sheet.step("m'", size, {ADDED: level / chance}, why=why)
    return sheet.step("M'", op("ceil", real), {WRONG_WAY: op("floor", real)})
