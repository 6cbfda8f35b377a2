"""Judging answers, beside SymPy's `simplify` and math-verify, on the labelled cases.

    python benchmarks/answers.py [FILE.jsonl]

quizrl's time includes reading the key, and its caches are emptied before each answer. A peer's time
leaves out the key, and the answers on which it ran past five seconds.
"""

import json
import sys
import time
from pathlib import Path
from statistics import mean

import peers

import quizrl

CASES = Path(__file__).parent.parent / "tests" / "data" / "answers.jsonl"


def ours(case: peers.Case) -> tuple[peers.Result, str]:
    modules = (module for name, module in sys.modules.items() if name.startswith("quizrl."))
    for cached in (x for module in modules for x in vars(module).values()):
        if hasattr(cached, "cache_clear"):
            cached.cache_clear()
    start = time.process_time()
    verdict = quizrl.compare(case.key, case.response, case.kind, case.variables).verdict
    return peers.Result(case.id, verdict == "right", "ok", time.process_time() - start), verdict


def main(path: Path) -> None:
    cases = [peers.Case(**json.loads(line)) for line in path.read_text("utf-8").splitlines()]
    quizrl.compare("x^2+1", "(x+1)*(x-1)+2", "expression")  # imports, as for the peers
    judged = [ours(case) for case in cases]
    results = {"quizrl": [result for result, _ in judged]}
    results |= {name: list(peers.run(adapter, cases)) for name, adapter in peers.PEERS.items()}
    print(f"{'mean CPU, ms':<14}" + "".join(f"{name:>22}" for name in results))
    for kind in [*dict.fromkeys(case.kind for case in cases), "all"]:
        means = [
            mean(
                result.cpu
                for result, case in zip(column, cases, strict=True)
                if kind in (case.kind, "all") and result.status in ("ok", "refused")
            )
            for column in results.values()
        ]
        print(f"{kind:<14}" + "".join(f"{m * 1000:14.3f} {m / means[0]:6.1f}x" for m in means))
    for name, column in results.items():
        pairs = [(r.accepted, c.verdict == "right") for r, c in zip(column, cases, strict=True)]
        agreed, hung = mean(a == b for a, b in pairs), sum(r.status == "timeout" for r in column)
        print(
            f"{name}: {agreed:.1%} rightly taken or refused, takes {pairs.count((True, False))} "
            f"that it should not, hangs on {hung}"
        )
    exact = sum(verdict == case.verdict for (_, verdict), case in zip(judged, cases, strict=True))
    print(f"quizrl gives the labelled verdict on {exact} of {len(cases)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else CASES)
