"""Every step of a family's problem."""

import re
from contextlib import suppress

from quizrl.analysis.problem import Problem as Posed
from quizrl.answers.mathematics import Mathematics
from quizrl.bank.variant import Variant
from quizrl.errors import InputError
from quizrl.notation.names import canonical, name_parts
from quizrl.notation.tree import Expr, Name, Num, Op, Rational, names_in, substitute, variables_in
from quizrl.working.problems.mdps import solved_values
from quizrl.working.problems.problem import Problem, Use, free_names, valued_names
from quizrl.working.problems.shortening import Shortenings

_MOST_INSTANCES = 50
_PLURAL = re.compile(r"[a-z]{3,}s")  # `190 sweeps` is no product, whatever the givens are called
_PRIMED = re.compile(r"([^_(']+)'(?:_[0-9]+(?=\())?(\(.*\)|)")
_ENTRY = re.compile(r"w_(?P<i>[0-9])(?P<time>\([0-9T]+\))|x_\{?(?P<point>[0-9]+),(?P<j>[0-9])\}?")


class OfFamily(Problem):
    def __init__(self, variant: Variant, text: str) -> None:
        super().__init__(variant.worksheet)
        self.family = variant.family
        self.kinds = variant.kinds
        self._free = {name: free_names(step) for name, step in self.steps.items()}
        self._valued = {name: list(valued_names(step)) for name, step in self.steps.items()}
        free = {name for names in self._free.values() for name in names}
        self._take_givens(free)
        self._take_unsolved(free)
        kinds = (kind for kind in self.kinds.values() if isinstance(kind, Mathematics))
        domains = {name: domain for kind in kinds for name, domain in kind.variables.items()}
        self.variables = {name: domains.get(name, "(0,1)") for name in free if "(" not in name}
        self._take_instances(text)
        self._take_iterates()
        self._take_vectors()
        for name, formula in self.values.items():
            stem, bracket, _ = name.partition("(")
            if bracket and stem in self.steps and variables_in(formula):
                self.general[stem] = formula
        self._squares = {name[:-1]: name for name in self.values if name.endswith("²")}
        self.values |= {x: Op("sqrt", (self.values[y],)) for x, y in self._squares.items()}
        self._versions, self._updates = self._by_time(), dict[str, int]()
        self._bare: set[str] = set()  # those that the working writes with no time
        self._primed = self._by_prime()
        self._subjects: set[str] = set()  # the steps that chains have been about
        self.parts = {x.label: [box.step for box in x.boxes] for x in variant.parts}
        self._short = Shortenings(self.steps, self.parts)
        self.aliases = {bare: bare for bare in self._versions}
        for name, given in self.family.givens().items():
            others = (x for x in given.options if x != getattr(self.family, name))
            self.alternatives += [(name, x) for x in others] if given.convention else []

    def _take_givens(self, free: set[str]) -> None:
        """Those that the formulas name, and the family's other numbers."""
        named = (name for names in reversed(self._valued.values()) for name in names)
        givens = {x.text: x.value for x in (*self.worksheet.givens[::-1], *named) if x.value}
        for name, value in self.family.values.items():
            if isinstance(value, int | Rational) and not _PLURAL.fullmatch(name):
                givens.setdefault(name.rstrip("_"), Num(Rational(value)))
        self.numbers = {name: x for name, x in (givens | self.values).items() if name in free}
        givens = {name: x for name, x in givens.items() if name not in (*self.steps, *free)}
        self.givens, self.values = set(givens), self.values | givens

    def _take_unsolved(self, free: set[str]) -> None:
        """An equation that the family leaves unsolved is true of the MDP's own values."""
        values, gamma = self.family.values, self.values.get("gamma")
        discount = gamma.value if isinstance(gamma, Num) else None
        for name, value in list(self.values.items()):
            if any("(" in other for other in names_in(value)):
                self.other_formulas[name] = self.values.pop(name)
        for index in {name_parts(name)[1] for name in free - set(self.values)} & {"pi", "*"}:
            policy = values.get("policy") if index == "pi" else None
            with suppress(InputError, KeyError):
                posed = Posed(values["mdp"], discount, policy)
                self.values = solved_values(posed, index) | self.values
                self.values |= {f"v_{index}({s})": Num(Rational(0)) for s in posed.mdp.terminal}

    def _take_instances(self, text: str) -> None:
        """m_H(4), where the problem has the formula m_H(N) and the working has (4)."""
        numbers = list(dict.fromkeys(re.findall(r"\(\s*([0-9]{1,4})\s*\)", text)))[:_MOST_INSTANCES]
        for name, formula in list(self.values.items()):
            if (args := name_parts(name)[2]) and args == variables_in(formula):
                for number in numbers if len(args) == 1 else ():
                    instance = name.replace(f"({args[0]})", f"({number})")
                    if instance not in self.values:
                        self.instances[instance] = name, {args[0]: Num(Rational(int(number)))}
                        self.values[instance] = substitute(formula, self.instances[instance][1])

    def _by_time(self) -> dict[str, list[str]]:
        """V_0(A), V_2(A) and V(A), in order, under the name V(A) that a student updates."""
        versions: dict[str, list[tuple[float, str]]] = {}
        for name in self.values:
            found = re.fullmatch(r"([^_(]+)(?:_([0-9]+))?(\(.*\)|)", name)
            if found and (found[3] or self._is_series(found[1])):
                time = float(found[2] or "inf")
                versions.setdefault(found[1] + found[3], []).append((time, name))
        timed = {bare: [name for _, name in sorted(xs)] for bare, xs in versions.items()}
        return {x: names for x, names in timed.items() if len(names) > 1 and x not in self.vectors}

    def _is_series(self, letter: str) -> bool:
        """Whether delta is one more of delta_0, delta_1..."""
        return {letter, f"{letter}_1"} <= self.steps.keys() and letter not in self.iterates

    def _by_prime(self) -> dict[str, list[str]]:
        """t', or Q'_1(A,left) and Q'_3(A,left), under the name that has no prime and no time."""
        primed: dict[str, list[str]] = {}
        for name in self.steps:
            if name in self.values and (found := _PRIMED.fullmatch(name)):
                primed.setdefault(found[1] + found[2], []).append(name)
        return primed

    def _take_vectors(self) -> None:
        """The perceptron's w(1) from w_0(1), w_1(1)..., and its x_3 from x_{3,0}, x_{3,1}..."""
        entries: dict[str, dict[int, Name]] = {}
        for name in dict.fromkeys([*sorted(self.givens), *self.values]):
            if found := _ENTRY.fullmatch(name):
                vector = f"w{found['time']}" if found["time"] else f"x_{found['point']}"
                entries.setdefault(vector, {})[int(found["i"] or found["j"])] = Name(name)
        self.vectors = {x: [xs[i] for i in sorted(xs)] for x, xs in entries.items() if len(xs) > 1}

    def _take_iterates(self) -> None:
        for name, step in self.steps.items():
            if isinstance(step.formula, Name) and step.formula.text.startswith(f"{name}_"):
                numbered = re.compile(rf"{re.escape(name)}_[0-9]+")
                self.iterates[name] = sorted(filter(numbered.fullmatch, self.values))

    def in_this_line(self, spelling: str) -> Name | None:
        name = self._short.meant(spelling, self.place)
        return Name(name) if name and not self.has(spelling) else None

    def rivals(self, name: str) -> list[str]:
        is_asked = name in self.asked
        is_said = is_asked or self._short.meant(canonical(name), self.place)
        others = [] if is_said else self._short.possible(name)
        comes_first = len(others) == 1 and name in self.steps and name not in self._subjects
        return [] if comes_first else others

    def meanings(self, name: str, use: Use) -> list[str]:
        """t may be t' in the part that asks for that, or once t has been stated."""
        if full := self._short.meant(canonical(name), self.place):
            if use.has_arrow and name in self.steps:
                return [*self._by_turn(name, use), full]
            return [full, name] if name in self.givens and not use.is_worked else [full]
        own, primed = self._by_turn(name, use), self._primed.get(name, [])
        later = [x for x in primed if x not in self._subjects or x == use.unfinished] or primed[-1:]
        is_update = use.has_arrow or (use.is_worked and name in self._versions)
        if primed and self._is_of_part(primed, own):
            return later if is_update else [*later, *own, *self._versions.get(name, ())[:1]]
        last = self._versions.get(name, [name])[-1]
        if last in self.steps and (last not in self._subjects or last == use.unfinished):
            return own
        if use.has_arrow or self._is_at_prime(name):
            return [*later, *own]
        return own if name in self._versions and not use.is_worked else [*own, *later]

    def _is_of_part(self, primed: list[str], own: list[str]) -> bool:
        """Whether the present part asks for or uses a primed step, and asks for no other."""
        asked = self.asked
        used = {*asked, *(x for name in asked for x in self.steps[name].uses)}
        return not used.isdisjoint(primed) and set(asked).isdisjoint(own)

    def _is_at_prime(self, name: str) -> bool:
        return not self._subjects.isdisjoint(self._primed.get(name, ()))

    def _by_turn(self, name: str, use: Use) -> list[str]:
        """Each update of V(A) is a later version. A lone number at the end is the last."""
        if name in self.iterates and use.comes_again:
            return [name, *self.iterates[name]]
        if not (versions := self._versions.get(name)):
            return [name]
        if "(" in name and (swept := name.replace("(", f"_{self.sweep}(", 1)) in versions:
            return [swept]
        if "(" in name:
            self._bare.add(name)
        elif name in self.asked:
            return [name]
        if not (use.has_arrow or use.is_worked or use.comes_again):
            return versions[-1:]
        done = self._updates.get(name, 0)
        later = [x for x in versions[done:] if x in self.steps] or versions[-1:]
        if use.unfinished in versions and not use.has_arrow:
            return [use.unfinished, *later]
        is_start = not (done or use.has_arrow or use.is_worked)
        return [*later, versions[0]] if is_start else later

    def note_subject(self, name: str) -> None:
        self._subjects.add(name)
        bare = re.sub(r"_[0-9]+(?=\(|$)", "", name)
        if name in self._versions.get(bare, ()):
            self._updates[bare] = self._versions[bare].index(name) + 1

    def unfinished(self) -> list[str]:
        updates = self._updates.items()
        return [x for x, done in updates if x in self._bare and done < len(self._versions[x])]

    def local_values(self, subject: str) -> dict[str, Expr | None]:
        free = self._free.get(subject, [])
        found: dict[str, Expr | None] = {name: None for name in free if name in self.variables}
        for name in self._near(subject):
            found.setdefault(name.text, name.value)
        return {name: value for name, value in found.items() if value != self.values.get(name)}

    def _near(self, subject: str) -> list[Name]:
        """The names in the step's formula, and then those in the formulas of its steps."""
        first = self._valued.get(subject, [])
        return [*first, *(x for name in first for x in self._valued.get(name.text, []))]

    def rewritten(self, subject: str, tree: Expr) -> Expr:
        """V(A) is the version that this step uses, and R^2 is one name."""
        if self._squares:
            tree = self._squared(tree)
        versions = {x: self._versions.get(x, []) for x in names_in(tree)}
        versions |= {
            x: [x, *xs, *self._primed[x]] for x, xs in versions.items() if self._is_at_prime(x)
        }
        if bare := [name for name in versions if versions[name]]:
            used = [name.text for name in self._near(subject)]
            found = {x: next((v for v in used if v in versions[x]), x) for x in bare}
            return substitute(tree, {name: Name(version) for name, version in found.items()})
        return tree

    def _squared(self, tree: Expr) -> Expr:
        match tree:
            case Op("^", (Name(name), Num(exponent))) if exponent == 2 and name in self._squares:
                return Name(self._squares[name])
            case Op(head, args):
                return Op(head, tuple(map(self._squared, args)))
        return tree
