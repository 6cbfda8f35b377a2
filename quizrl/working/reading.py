"""One statement as a chain: what it is about, and the tree of each member."""

from dataclasses import replace

from quizrl.answers.mathematics import is_value
from quizrl.notation.names import GREEK, Scope, canonical
from quizrl.notation.parser import parse
from quizrl.notation.tokens import Token, Unreadable, split, tokenize
from quizrl.notation.tree import Expr, Name, Op, names_in, put_in
from quizrl.working.chains import Chain, Member
from quizrl.working.ledger import Ledger
from quizrl.working.problem import GAMMA, Returns


def read_chain(
    line: int, text: str, scope: Scope, above: Chain | None, ledger: Ledger, problem: Returns | None
) -> Chain:
    """A statement that starts with a sign continues the chain `above`."""
    tokens = tokenize(text, scope)
    for token in tokens:
        if token.kind == "unknown" and problem and (why := problem.misnamed(token.text)):
            raise Unreadable(why, token.start)
    (head, *rest), signs = split(tokens, ("=", "≈", "←"))
    if not signs:
        parse(tokens, scope)  # this names a bracket that is not closed
        raise Unreadable("this is not a chain of equal values")
    if head:
        chain = _opening(line, head, scope, problem)
    elif above:
        chain = replace(above, line=line)
    else:
        raise Unreadable("there is no line above that this could continue", signs[0].start)
    members = list(chain.members)
    for piece, sign in zip(rest, signs, strict=True):
        if not piece:
            raise Unreadable("something is missing after this sign", sign.start)
        trees = _readings(piece, scope)
        if problem and isinstance(chain.subject, Name):
            trees = [problem.completed(chain.subject.text, tree) for tree in trees]
        tree = _fairest(trees, members[-1].tree, ledger) if members else trees[0]
        members.append(Member(tree, sign.start, sign.kind == "≈"))
    first, last = (names_in(put_in(ledger.bound(m.tree))) for m in (members[0], members[-1]))
    if first and not last and chain.is_anchored:
        raise Unreadable("gamma has no value: add a line such as gamma = 0.9 above this")
    return replace(chain, members=members)


def _opening(line: int, head: list[Token], scope: Scope, problem: Returns | None) -> Chain:
    """A chain that holds what stands before the first sign."""
    token = head[0]
    if len(head) == 1 and isinstance(name := token.node, Name):
        if name == GAMMA or (problem and name.text in problem.values):
            return Chain(line, [Member(name)], name)
        return Chain(line, [], name, defines=True)
    if len(head) == 1 and token.kind in ("unknown", "name"):
        spelling = canonical(token.text)
        return Chain(line, [], Name(spelling if spelling in GREEK else token.text), defines=True)
    tree = _readings(head, scope)[0]
    return Chain(line, [Member(tree)], tree if isinstance(tree, Op) and tree.head == "B" else None)


def _readings(tokens: list[Token], scope: Scope) -> list[Expr]:
    trees = parse(tokens, scope)
    if not is_value(trees[0]):
        raise Unreadable("only chains of equal numbers or formulas are checked", tokens[0].start)
    return trees


def _fairest(trees: list[Expr], before: Expr, ledger: Ledger) -> Expr:
    """Of two fair readings, the one that agrees with the member before it."""
    for tree in trees if len(trees) > 1 else ():
        if ledger.agree(before, tree) or ledger.agree(ledger.own(before), ledger.own(tree)):
            return tree
    return trees[0]
