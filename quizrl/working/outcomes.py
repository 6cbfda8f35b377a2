"""From the verdicts on links to the verdict of each line, and the outcome of an exercise."""

from collections.abc import Sequence

from quizrl.reading.chains import Chain, Member
from quizrl.reading.headings import Section
from quizrl.working.findings import ARITHMETIC, GIVEN, Finding, LineVerdict
from quizrl.working.passes import JudgedChains, PlacedFinding
from quizrl.working.report import ExerciseOutcome, Line, place_of
from quizrl.working.setup import Setup


def outcome_of(
    section: Section,
    setup: Setup,
    chains: Sequence[Chain],
    judged: Sequence[JudgedChains],
    general: Sequence[PlacedFinding],
    hint: bool,
) -> ExerciseOutcome:
    """`general` has the findings that need no problem: on rules, and on matrices."""
    places, lines = setup.document.places, []
    verdicts = {x: [PlacedFinding(x, None, GIVEN)] * (x in setup.settings) for x in section.lines}
    for verdict in [*general, *(x for each in judged for x in each.verdicts)]:
        verdicts.setdefault(verdict.line, []).append(verdict)
    shares: dict[int, dict[Chain, list[Member]]] = {}
    for chain in chains:
        for member in chain.members if len(chain.members) > 1 else ():
            shares.setdefault(member.line, {}).setdefault(chain, []).append(member)
    for index in section.lines:
        line, cell, text = places[index]
        if not (verdicts[index] or text.lstrip()[:1] not in ("", "#", "%")):
            continue
        # Among sound links, a line claims only what is true of them all.
        found = verdicts[index] or [PlacedFinding(index, None, Finding(LineVerdict.SKIPPED))]
        _, column, finding = max(found, key=lambda x: (x.finding.weight, x.finding == ARITHMETIC))
        message = (finding.hint if hint else "") or finding.message
        if finding.origin is not None:
            said = f"Sound, but it carries the mistake of {place_of(*places[finding.origin][:2])}."
            message = said if hint else f"{said} {message}".strip()
        at, read = column if finding.is_fault else None, list(shares.get(index, {}).values())
        lines.append(Line(line, text, finding.verdict, message, at, cell, read))
    heading, problems = section.heading, [each.problem for each in judged if each.problem.cases]
    compared, is_begun = (
        sum(each.compared for each in judged),
        len(section.rows) > 1 or bool(chains),
    )
    kind = ((heading.kind if heading else "") or "exercise").rstrip("-").capitalize()
    unnumbered = f"at {place_of(*places[section.lines[0]][:2])}" if section.lines else ""
    return ExerciseOutcome(
        f"{kind} {heading.number or unnumbered}" if heading else "The working",
        lines,
        problems[-1].title if problems else "",
        compared,
        [name for each in judged for name in each.missing],
        [note for problem in problems for note in problem.notes],
        problems[-1].like if problems else "",
        is_uncompared=bool(problems and is_begun) and not any(each.has_result for each in judged),
        book=problems[-1].title.partition(":")[0] if problems and problems[-1].is_book else "",
    )
