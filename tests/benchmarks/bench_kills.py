"""SIGKILL and SIGHUP at random moments of commands and of the console. Arguments: how many, and a seed."""

import random
import signal
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.measuring import print_table
from tests.support.host import Host
from tests.survival.strikes import Range

# Each store takes this many, one after another.
_PER_STORE = 25


def run(folder, kills="500", seed="1"):
    # Under nohup the victims would inherit its immunity.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    starts = range(0, int(kills), _PER_STORE)
    with ProcessPoolExecutor(3) as pool:
        runs = [
            pool.submit(volley, folder / str(start), min(_PER_STORE, int(kills) - start), f"{seed}:{start}")
            for start in starts
        ]
        strikes = [strike for done in runs for strike in done.result()]
    groups = {
        f"{victim}, {name}": [strike for strike in strikes if strike[:2] == (victim, name)]
        for victim, name in sorted({strike[:2] for strike in strikes})
    }
    print_table(
        ("Killed", "Times", "Inside a decision", "Failures"),
        [
            (name, len(found), sum(s.inside for s in found), sum(bool(s.failure) for s in found))
            for name, found in (groups | {"all": strikes}).items()
        ],
    )
    for strike in strikes:
        if strike.failure:
            print(strike.failure)


def volley(root, kills, seed):
    chance = random.Random(seed)
    target = Range(Host.sample(root), chance)
    return [
        target.strike(chance.random() < 0.3, chance.choice((signal.SIGKILL, signal.SIGHUP)))
        for _ in range(kills)
    ]
