"""The problem that some settings make, from the files and the families that they name."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from quizrl.errors import InputError
from quizrl.files import Document, parse_yaml
from quizrl.notation.tree import Rational
from quizrl.working.problems.problem import Problem, Unposed
from quizrl.working.problems.returns import FIRST, Returns

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Sources:
    """A file is read and a seed is drawn once, however often the working is gone through."""

    folder: Path | None  # with None, the working may name no file
    bank: Path | None
    mdp: str  # the text of an MDP file, which stands for whichever one is named
    _loaded: dict[tuple[Any, ...], Any] = field(default_factory=dict)

    def problem(
        self, settings: Settings, conventions: Settings, text: str
    ) -> tuple[Problem, Rational | None]:
        """For the working with this text. Also gives the discount, if that is set as a number."""
        settings = {**settings, **conventions}
        gamma = None if settings.get("gamma") == "symbolic" else settings.get("gamma")
        try:
            if "problem" in settings:
                family, seed, givens = settings["problem"]
                return self._of_family(family, seed, {**givens, **conventions}, text), None
            if "mdp" in settings:
                return self._of_mdp(settings, text)
            if "rewards" in settings:
                first = settings.get("first", FIRST[0])
                return Returns(settings["rewards"], gamma, first, text), gamma
        except OSError as error:
            remedy = "A path is relative to the working's own file."
            raise InputError(f"{error.filename}: {error.strerror}. {remedy}") from None
        except ArithmeticError as error:
            raise InputError(f"this problem cannot be worked out: {error}") from None
        return Unposed(), gamma

    def _file(self, name: str) -> Path | Document:
        if self.mdp:
            return parse_yaml(self.mdp, "the MDP")
        if self.folder is None:
            raise InputError("no file can be read from here. Paste the MDP itself.")
        return self.folder / name

    def _of_mdp(self, settings: Settings, text: str) -> tuple[Problem, Rational | None]:
        from quizrl.analysis.problem import read_problem  # slow to import
        from quizrl.working.problems.mdps import OfMDP

        key = name, gamma, policy = settings["mdp"], settings.get("gamma"), settings.get("policy")
        if key not in self._loaded:
            policy = None if policy == "optimal" else policy
            self._loaded[key] = read_problem(self._file(name), gamma, policy)
        return OfMDP(self._loaded[key], settings, text), self._loaded[key].gamma

    def _of_family(self, family: Any, seed: str | None, data: dict[str, Any], text: str) -> Problem:
        from quizrl.bank.drawing import draw  # slow to import
        from quizrl.bank.variant import Variant
        from quizrl.working.problems.families import OfFamily

        if seed is None:
            pasted = {"mdp": self._file("")} if self.mdp and "mdp" in data else {}
            return OfFamily(Variant.of(family, data | pasted, self.folder), text)
        if (family, seed) not in self._loaded:
            self._loaded[family, seed] = draw(family, seed)
        variant = self._loaded[family, seed]
        if data:
            variant = Variant.of(family, variant.family.stored() | data, self.folder)
        return OfFamily(variant, text)


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Put the line's number before an error."""
    try:
        yield
    except InputError as error:
        raise InputError(f"line {number}: {error}") from None
