"""Families over many seeds: each variant's audit, and what only many variants together show."""

import gc
import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from quizrl.answers import Choice
from quizrl.audit.checks import audit, render
from quizrl.bank import catalog
from quizrl.bank.authors import blame
from quizrl.bank.drawing import draw
from quizrl.bank.variant import Variant
from quizrl.errors import InputError
from quizrl.parallel import mapped

PLENTY = 200  # distinct variants
BATCH = 50  # seeds that one process audits at a time. The first is compiled to a PDF
MAX_FAILURES = 3  # in a batch, after which it stops


@dataclass(frozen=True)
class Batch:
    family: str
    bank: Path | None
    seeds: range


@dataclass(frozen=True)
class Sample:
    """What is kept of one variant."""

    text: bytes
    keys: tuple[tuple[str, int], ...]  # each part's key and weight
    places: tuple[tuple[str, int, int], ...]  # of each choice: its box, right place, and options
    seconds: float


@dataclass
class Survey:
    family: str
    few_variants: str = ""
    samples: list[Sample] = field(default_factory=list)
    seed_failures: list[tuple[int, str]] = field(default_factory=list)

    @property
    def distinct(self) -> int:
        return len({sample.text for sample in self.samples})

    @property
    def distinct_keys(self) -> int:
        return len({sample.keys for sample in self.samples})

    @property
    def guessable(self) -> float:
        """The share of the points that each part's commonest answer would earn."""
        earned: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for sample in self.samples:
            for index, (key, weight) in enumerate(sample.keys):
                earned[index][key] += weight
        whole = sum(counts.total() for counts in earned.values())
        return sum(max(counts.values()) for counts in earned.values()) / (whole or 1)

    @property
    def milliseconds(self) -> tuple[float, float]:
        """The median and the most CPU time that drawing and solving took."""
        times = [1000 * sample.seconds for sample in self.samples] or [0]
        return median(times), max(times)

    @property
    def failures(self) -> list[tuple[int | None, str]]:
        """Each with its seed, unless it is a fault of the variants together."""
        return [*self.seed_failures] or [(None, fault) for fault in self._faults()]

    def _faults(self) -> Iterator[str]:
        count = len(self.samples)
        if len({len(sample.keys) for sample in self.samples}) > 1:
            yield "its variants differ in their number of parts"
        # Short of that, about what a family with plenty would show in this many draws.
        wanted = PLENTY if count >= 5 * PLENTY else 0.8 * PLENTY * (1 - (1 - 1 / PLENTY) ** count)
        if self.distinct < wanted and not self.few_variants:
            yield f"it has only {self.distinct} variants: draw more, or say why in few_variants"
        places = Counter(place for sample in self.samples for place in sample.places)
        for (box, place, options), times in places.items():
            asked = sum(n for (b, _, size), n in places.items() if (b, size) == (box, options))
            if times > asked * (1 / options + 0.2) + 1.5 * asked**0.5 and not self.few_variants:
                yield f"the answer to {box} is option {place + 1} in {times} of {asked} variants"


def batches(families: Sequence[str], seeds: int, bank: Path | None = None) -> list[Batch]:
    starts = range(0, seeds, BATCH)
    return [Batch(f, bank, range(i, min(i + BATCH, seeds))) for f in families for i in starts]


def surveyed(work: Sequence[Batch], jobs: int) -> Iterator[Survey]:
    """Each batch's survey, in order."""
    return mapped(_survey, work, min(jobs, len(work)))


def merged(surveys: Sequence[Survey]) -> list[Survey]:
    """One survey for each family."""
    whole: dict[str, Survey] = {}
    for part in surveys:
        survey = whole.setdefault(part.family, Survey(part.family, part.few_variants))
        survey.samples += part.samples
        survey.seed_failures += part.seed_failures
    return list(whole.values())


def _survey(batch: Batch) -> Survey:
    survey = Survey(batch.family)
    for seed in batch.seeds:
        try:
            family = catalog.load(batch.family, batch.bank)
            survey.few_variants = family.few_variants
            gc.freeze()  # so that no draw is timed with a collection of all that is loaded
            start = time.process_time()
            variant = draw(family, str(seed))
            survey.samples.append(_sample(variant, time.process_time() - start))
            gc.unfreeze()
            faults = list(audit(variant))
            render(variant, compile_pdf=seed == batch.seeds[0])
        except Exception as error:  # whatever an author's code may raise
            told = str(error) if isinstance(error, InputError) else blame(error)
            faults = [told or f"{type(error).__name__}: {error}"]
        survey.seed_failures += [(seed, fault) for fault in faults]
        if len({seed for seed, _ in survey.seed_failures}) >= MAX_FAILURES:
            break
    return survey


def _sample(variant: Variant, seconds: float) -> Sample:
    options = sorted(option[4:] for part in variant.parts for option in part.options)  # no letters
    text = " ".join([variant.statement, *(part.prompt for part in variant.parts), *options])
    places = [
        (f"({part.label})", box.kind.options.index(box.key[0]), len(box.kind.options))
        for part in variant.parts
        for box in part.boxes
        if isinstance(box.kind, Choice) and isinstance(box.key, tuple)
        if len(box.key) == 1 and box.key[0] in box.kind.options
    ]
    keys = tuple((part.key, part.weight) for part in variant.parts)
    return Sample(hashlib.sha256(text.encode()).digest(), keys, tuple(places), seconds)
