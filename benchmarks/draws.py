"""CPU time to draw and solve a variant, rejected draws included, for each family.

python benchmarks/draws.py [SEEDS]
"""

import gc
import sys
import time
from statistics import median

import quizrl
from quizrl.bank import catalog


def milliseconds(family: str, seed: int) -> float:
    start = time.process_time()
    quizrl.show(family, seed)
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    seeds = range(10_000, 10_000 + int(sys.argv[1] if sys.argv[1:] else 200))
    families = [name for name in catalog.family_ids() if catalog.load(name).is_computed]
    for family in families:
        quizrl.show(family, 0)
    gc.freeze()  # what is loaded by now is no draw's garbage
    times = {family: [milliseconds(family, seed) for seed in seeds] for family in families}
    for family, taken in sorted(times.items(), key=lambda item: median(item[1])):
        print(f"{family:<34}median {median(taken):5.1f} ms, at most {max(taken):5.1f}")
    every = [taken for row in times.values() for taken in row]
    print(f"{'all':<34}median {median(every):5.1f} ms, at most {max(every):5.1f}")
