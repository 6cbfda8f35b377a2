"""An error in a family's own code, told by its file and line."""

from traceback import walk_tb

MODULES = "problems."  # what the name of every family's module begins with


def blame(error: Exception) -> str | None:
    """The last line of a family that the error passed through, and what went wrong there."""
    places = [
        f"{frame.f_code.co_filename}, line {line}"
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(MODULES)
    ]
    if isinstance(error, SyntaxError) and not places:
        return f"{error.filename}, line {error.lineno}: {error.msg}"
    return f"{places[-1]}: {type(error).__name__}: {error}" if places else None
