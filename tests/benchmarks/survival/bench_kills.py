"""SIGKILL and SIGHUP at random moments of commands, the console and upgrades. Arguments: how many, a seed."""

import os
import random
import signal
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.measuring import print_table
from tests.support.host import Host
from tests.survival.strikes import Range, Upgrades

# Each store takes this many, one after another.
_PER_STORE = 25


def run(folder, kills="500", seed="1"):
    # Under nohup the victims would inherit its immunity.
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    starts = range(0, int(kills), _PER_STORE)
    with ProcessPoolExecutor(3) as pool:
        runs = [
            pool.submit(
                volley, folder / str(n), min(_PER_STORE, int(kills) - start), f"{seed}:{n}", n % 4 == 3
            )
            for n, start in enumerate(starts)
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


def volley(root, kills, seed, of_upgrade):
    os.environ["HOME"] = str(home := root / "home")
    home.mkdir(parents=True)
    chance = random.Random(seed)
    signals = chance.choices((signal.SIGKILL, signal.SIGHUP), k=kills)
    if of_upgrade:
        return list(map(Upgrades(home, chance).strike, signals))
    target = Range(Host.sample(root / "host"), chance)
    return [target.strike(chance.random() < 0.2, number) for number in signals]
