"""The error that users see, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the place and the remedy."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """' Did you mean ...?' when a known word is close to this one, and otherwise nothing."""
    by_folded = {name.casefold(): name for name in known}
    folded = word[:100].casefold()
    likely = [name for name in by_folded if len(name) > 1 or name == folded]  # nu is no typo of N
    close = get_close_matches(folded, likely, n=1)
    return f" Did you mean {by_folded[close[0]]}?" if close else ""


def unknown(what: str, word: str, known: Iterable[str]) -> InputError:
    """The error for a word that is not one of those allowed."""
    names = list(known)
    listing = f" Choose from: {', '.join(names)}." if 0 < len(names) <= 30 else ""
    return InputError(f"there is no {what} '{word[:100]}'.{suggestion(word, names)}{listing}")
