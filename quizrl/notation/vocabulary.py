"""The words and signs that people type, and what each stands for."""


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in spellings.items() for word in words.split()}


FUNCTIONS = _table(
    {
        "sqrt": "sqrt √",
        "cbrt": "cbrt ∛",
        "exp": "exp",
        "ln": "ln log",
        "log2": "log2",
        "log10": "log10",
        "abs": "abs fabs",
        "floor": "floor",
        "ceil": "ceil ceiling",
        "factorial": "factorial fact",
        "max": "max maximum",
        "min": "min minimum",
        "^": "pow power",
        "binomial": "binomial binom dbinom tbinom comb combin ncr nchoosek",
        "/": "frac dfrac tfrac cfrac nicefrac sfrac rational fraction",
        "perm": "perm npr",
        "sum": "sum summation ∑ Σ",
        "prod": "prod product ∏ Π",
        "sin": "sin",
        "cos": "cos",
        "tan": "tan",
    }
)

# The least and the most arguments, for functions that do not take exactly one.
ARITY = {
    "ln": (1, 2), "max": (1, 200), "min": (1, 200), "^": (2, 2), "/": (2, 2),
    "binomial": (2, 2), "B": (2, 2), "perm": (2, 2), "sum": (2, 4), "prod": (2, 4),
}  # fmt: skip

CONSTANTS = _table({"e": "e E", "pi": "pi π", "oo": "oo inf infty infinity infinite Infinity ∞"})

NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()

# Without their backslash, these may be products of names: `Ne`, `pm`.
LATEX_ONLY = frozenset("ne le ge lt gt pm mid cap cup ast vee lor".split())

SIGNS = _table(
    {
        "+": "+",
        "-": "-",
        "*": "* × ✕ · ⋅ ∙ • cdot times ast",
        "/": "/ ÷ div",
        "^": "^ **",
        "=": "= == :=",
        "≈": "≈ -> → ⇒ Rightarrow ≃ ≅ ~= =~ ~ approx simeq doteq",
        "<": "< lt",
        ">": "> gt",
        "<=": "<= =< ≤ ⩽ ≦ le leq leqslant",
        ">=": ">= ≥ ⩾ ≧ ge geq geqslant",
        "!=": "≠ <> ne neq",
        "←": "← leftarrow gets",
        "and": "and 且 并且 而且 und & && ∧ ∩ land wedge cap",
        "or": "or 或 或者 oder ∨ ∪ U lor vee cup union",
        "in": "in ∈",
        "choose": "choose",
        "over": "over",
        "±": "± pm",
        "|": "| vert lvert rvert mid",
        "⌊": "⌊ lfloor",
        "⌋": "⌋ rfloor",
        "⌈": "⌈ lceil",
        "⌉": "⌉ rceil",
        "...": "... … ⋯ dots ldots cdots",
        "∅": "∅ emptyset varnothing",
        "%": r"% \% percent",
        "{": r"{ \{",
        "}": r"} \}",
    }
) | {sign: sign for sign in "()[],;:!_"}
