"""Run a command with its output discarded, and print its exit code, wall and CPU ms, and peak MB.

A process's peak memory starts from that of its parent, so the parent must be as small as this.
"""

import os
import sys
import time

start = time.perf_counter()
silenced = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silenced), 0)
wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(os.waitstatus_to_exitcode(status), wall * 1000, cpu * 1000, usage.ru_maxrss / 1000)
