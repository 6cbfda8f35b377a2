"""The kinds of given that a family can declare."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from quizrl.bank.family import Given, MissingGiven
from quizrl.errors import InputError, unknown
from quizrl.files import Document, parse_yaml, read_yaml
from quizrl.notation.domains import read_domain
from quizrl.notation.reading import read_rational
from quizrl.notation.tree import Rational
from quizrl.theory.mdp import MDP, Policy
from quizrl.theory.mdp_file import read_mdp, read_policy, write_mdp, write_policy
from quizrl.theory.rewards import Rewards, read_numbers, read_rewards

MAX_STATES = 60

T = TypeVar("T")


def _text(data: Any) -> str:
    """A given as text. A YAML list is its items with commas between them."""
    if isinstance(data, list):
        return ", ".join(f"({_text(x)})" if isinstance(x, list) else _text(x) for x in data)
    if isinstance(data, dict):
        raise InputError("a value is needed here, not a table")
    return str(data)


def _default(value: T | None) -> Callable[[Any], T] | None:
    return None if value is None else lambda _: value


def number(meaning: str, domain: str = "real", default: int | None = None) -> Given[Rational]:
    def read(data: Any, _: Any) -> Rational:
        value = read_rational(_text(data))
        if value not in read_domain(domain):
            raise InputError(f"{_text(data)} is not in {domain}")
        return value

    return Given(meaning, read, default=_default(None if default is None else Rational(default)))


def whole(meaning: str, low: int, high: int, default: int | None = None) -> Given[int]:
    def read(data: Any, _: Any) -> int:
        value = int(read_rational(_text(data), whole=True).p)
        if not low <= value <= high:
            raise InputError(f"{_text(data)} is not between {low:,} and {high:,}")
        return value

    return Given(meaning, read, default=_default(default))


def numbers(meaning: str) -> Given[tuple[Rational, ...]]:
    """A list, which is empty by default."""
    return Given(
        meaning,
        lambda data, _: read_numbers(_text(data)) if data else (),
        lambda values: list(map(str, values)),
        lambda _: (),
    )


def option(
    meaning: str, options: Iterable[str], required: bool = False, convention: bool = False
) -> Given[str]:
    """One of a few words. Unless it is required, the first is the default."""
    words = list(options)

    def read(data: Any, _: Any) -> str:
        typed = "-".join(_text(data).replace("_", " ").casefold().split())
        for word in words:
            if word.casefold() == typed:
                return word
        raise unknown("option", _text(data), words)

    default = None if required else _default(words[0])
    return Given(f"{meaning}: {', '.join(words)}", read, str, default, convention)


def rewards(meaning: str) -> Given[Rewards]:
    return Given(meaning, lambda data, _: read_rewards(_text(data)))


def mdp() -> Given[MDP]:
    def read(data: Any, family: Any) -> MDP:
        if isinstance(data, str) and ":" in data and data.lstrip().startswith("{"):
            model = read_mdp(parse_yaml(data, "the table"))
        elif isinstance(data, str):
            model = read_mdp(read_yaml(family.folder / data))
        else:
            model = read_mdp(Document(data, "the table"))
        if len(model.states) > MAX_STATES:
            raise InputError(f"it has more than {MAX_STATES} states, the most for a worked problem")
        return model

    return Given("an MDP file", read, write_mdp)


def mdp_discount() -> Given[Rational]:
    """Gamma, which is the MDP file's own unless it is given."""

    def from_file(family: Any) -> Rational:
        gamma: Rational | None = family.mdp.gamma
        if gamma is None:
            raise MissingGiven("gamma must be given, since the MDP has none")
        return gamma

    return Given("the discount, if not the file's", number("", "[0,1]").read, str, from_file)


def policy() -> Given[Policy]:
    def read(data: Any, family: Any) -> Policy:
        model: MDP = family.mdp
        if isinstance(data, dict):
            return read_policy(Document(data, "the table"), (), data, model)
        if ":" in (text := _text(data).strip()):
            document = parse_yaml(text if text[0] == "{" else f"{{{text}}}", "the table")
            return read_policy(document, (), document.data, model)
        named = {"uniform": model.uniform(), **model.policies}
        if text not in named:
            raise unknown("policy", text, named)
        return named[text]

    return Given("uniform, a policy of the file, or {state: action, ...}", read, write_policy)


def member(meaning: str, options: Callable[[Any], list[str]]) -> Given[str]:
    """One of the names that earlier givens bring, such as a state. The first is the default."""

    def read(data: Any, family: Any) -> str:
        if _text(data) not in options(family):
            raise unknown("choice", _text(data), options(family))
        return _text(data)

    return Given(meaning, read, default=lambda family: options(family)[0])
