"""What is checked on many draws when a question is read, so that no student's paper fails."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from quizrl.bank.authored.formulas import Formula
from quizrl.bank.authored.names import NoValue
from quizrl.bank.authored.own import OwnFamily
from quizrl.bank.authored.parts import FamilyPart
from quizrl.bank.authored.script import Run
from quizrl.bank.authored.steps import step_names
from quizrl.bank.authored.tailored import TailoredFamily
from quizrl.bank.drawing import draw
from quizrl.bank.draws import Draws
from quizrl.bank.variant import Variant
from quizrl.errors import InputError
from quizrl.notation.inputs import as_text
from quizrl.notation.printer import text
from quizrl.notation.tree import Name, Rational
from quizrl.render.typst_markup import typst

DRAWS = 200  # of a question of one's own, whose steps must have values
ATTEMPTS = 3000  # at those draws
LEAST = 10  # of the attempts must meet the conditions
VARIANTS = 12  # whose text is made too
CHANGES = 6  # of a given that the question shows. One that it never shows is changed in every draw


def try_own(family: type[OwnFamily]) -> None:
    """Raise an `InputError` for the first fault that some draw shows."""
    draws, problems, unmet = Draws("trial"), list[OwnFamily](), Counter[str]()
    conditions: dict[str, Formula] = {x.spot.data: x for x in family.conditions}
    for _ in range(min(ATTEMPTS, 50 * family.drawn.size)):
        problem = family()
        problem.pick(draws)
        try:
            if condition := problem.unmet():
                unmet[condition.spot.data] += 1
                continue
            _ = problem.run.items
        except InputError as error:
            raise _with_givens(error, problem) from None
        problems.append(problem)
        if len(problems) >= min(DRAWS, LEAST * family.drawn.size):
            break
    if len(problems) < LEAST:
        worst = conditions[unmet.most_common(1)[0][0]].spot
        often = "too few draws meet" if problems else "no draw meets"
        raise worst.error(f"{often} {worst.data}. Loosen it, or change what the givens may be.")
    variants = list(map(Variant, problems[:VARIANTS]))
    _try_variants(variants, [problem.run for problem in problems[:VARIANTS]])
    groups = [source.names for source in family.drawn.sources if source.size > 1]
    if hidden := _hidden_givens(variants, groups, problems[VARIANTS:]):
        remedy = f"Put {{{{ {hidden[0]} }}}} in the statement or a prompt."
        place = family.script.spot["givens"][hidden[0]]
        raise place.error(f"a key depends on {hidden[0]}, which students are not told. {remedy}")


def try_tailored(family: type[TailoredFamily], fixed: Mapping[str, Any]) -> None:
    """Likewise, with the givens that a blueprint fixes."""
    problems = [family(fixed) for _ in range(VARIANTS)]
    for seed, problem in enumerate(problems):
        problem.values |= draw(family.base, str(seed), fixed).family.values
    variants = list(map(Variant, problems))
    _try_variants(variants, [problem.run for problem in problems])
    drawn = [(name,) for name in problems[0].values if name not in fixed]
    if hidden := _hidden_givens(variants[:CHANGES], drawn):
        remedy = (
            f"Fix it under givens, print it as {{{{ {hidden[0].rstrip('_')} }}}}, "
            "or keep the family's own words with {{ statement }} or {{ prompt }}."
        )
        trouble = f"a key depends on {hidden[0]}, which students are no longer told."
        raise family.script.spot.error(f"{trouble} {remedy}")


def _with_givens(error: InputError, problem: OwnFamily) -> InputError:
    """The error with the draw that caused it, unless its file's text alone does."""
    if not isinstance(error, NoValue) or not problem.values:
        return error
    listed = ", ".join(f"{name} = {_spelt(x)}" for name, x in problem.values.items())
    return InputError(f"{error} That is with {listed}. Change the givens, or add a condition.")


def _spelt(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({as_text(list(map(_spelt, value)))})"
    return text(value) if isinstance(value, Rational) else str(value)


def _try_variants(variants: Sequence[Variant], runs: Sequence[Run]) -> None:
    """Each step agrees with its check, the text can be typeset, and none always prints a key."""
    keys = [{box.step: box.key for part in x.parts for box in part.boxes} for x in variants]
    first = runs[0]
    for run in runs:
        run.require_checks()
    for choice in first.script.choices:
        options = [choice.options(run.names, run.steps) for run in runs]
        if all(len(set(each)) < len(each) for each in options):
            raise choice.spot["wrong"].error("two options are always alike. Change one of them.")
    drawn = first.names.declared.keys() - first.steps.keys()
    for spot in first.script.printed():
        filled = first.filler.markdown(spot)
        with spot.at():
            typst(filled)
        printed = (x for x in first.filler.named(spot) if x not in drawn)
        for name in (x for whole in printed for x in step_names(whole, first.names[whole])):
            shown = [run.names.meanings.get(name) for run in runs]
            values = [x.value if isinstance(x, Name) else x for x in shown]
            for step in keys[0] if len(set(values)) > 1 else ():
                if values == [found.get(step) for found in keys]:
                    trouble = f"{{{{ {name} }}}} always equals {step}, so it would print a key."
                    raise spot.error(f"{trouble} Leave it out.")


def _hidden_givens(
    variants: Sequence[Variant], groups: Sequence[tuple[str, ...]], more: Sequence[OwnFamily] = ()
) -> tuple[str, ...]:
    """Givens that are drawn together, and that can change a key but no word of the question.

    A given may matter only now and then, as in `max(x, least)`. So `more` draws are tried for as
    long as it has changed no word.
    """
    for names in groups:
        is_shown = False
        for count, (old, new) in enumerate(_changed(chain(variants, map(Variant, more)), names), 1):
            is_alike = _wording(old) == _wording(new)
            if is_alike and _keys(old) != _keys(new):
                return names
            if (is_shown := is_shown or not is_alike) and count >= CHANGES:
                break
    return ()


def _changed(
    variants: Iterable[Variant], names: tuple[str, ...]
) -> Iterator[tuple[Variant, Variant]]:
    """Variants, each with one that has these givens drawn again."""
    draws = Draws("changes")
    for variant in variants:
        old = variant.family
        kept = old.as_data({name: x for name, x in old.values.items() if name not in names})
        with suppress(InputError):  # some givens cannot be kept without the others
            new = type(old)(old.reading(kept, None).values)
            new.pick(draws) if isinstance(new, OwnFamily) else new.draw(draws)
            if new.values != old.values and not (isinstance(new, OwnFamily) and new.unmet()):
                other = Variant.of(type(old), new.stored(), None)
                _ = other.parts
                yield variant, other


def _wording(variant: Variant) -> list[object]:
    """All that a student is shown. A reworded prompt must agree with its lone box's caption."""
    family = variant.family
    listed = family.script.parts if isinstance(family, TailoredFamily) else ()
    is_reworded = any(isinstance(x, FamilyPart) and "prompt" in x.settings for x in listed)
    shown: list[object] = [variant.question.statement, variant.question.figure]
    for part in variant.parts:
        shown += [part.prompt, *(sorted(box.kind.options) for box in part.boxes)]
        shown += [box.caption for box in part.boxes if len(part.boxes) > 1 or not is_reworded]
    return shown


def _keys(variant: Variant) -> list[object]:
    return [box.key for part in variant.parts if not part.is_prose for box in part.boxes]
