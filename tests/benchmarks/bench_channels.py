"""Reading and syncing one long transcript. The argument is its size in MB; 500 by default."""

import json
import random
import sys

from reclaw_tui.model.clock import now
from tests.benchmarks.measuring import print_table, whole_process
from tests.support.openclaw import Chat, transcript_path, write_files

_WORDS = "could you look at the disk queue proxy log on that host again and tell me what changed"
_READ = """import sys, pathlib
from reclaw_tui.storage.discovery.search import discover
from reclaw_tui.sources.openclaw.channels.transcripts import Transcripts
transcripts = Transcripts(discover(pathlib.Path(sys.argv[1])))
assert sum(1 for session in transcripts.sessions() for _ in transcripts.messages(session))
"""


def write_transcript(state, megabytes):
    """A turn every minute up to now, each with a command's output. One in 200 holds a decision."""
    chance, turns = random.Random(1), megabytes * 250
    write_files(state, whole := Chat(start=now()))
    with transcript_path(state, whole).open("a") as file:
        for turn in range(turns):
            words = " ".join(chance.choices(_WORDS.split(), k=12))
            said = words if turn % 200 else f"We decided to move app-{turn} to rack {turn % 40}."
            chat = Chat(start=now() - (turns - turn) * 60).say(said).run("journalctl", "a log line\n" * 210)
            for event in chat.reply(words).events(older=True)[1:]:
                parent = f"{turn}{event['parentId']}" if event["parentId"] else turn and f"{turn - 1}e3"
                file.write(json.dumps(event | {"id": f"{turn}{event['id']}", "parentId": parent}) + "\n")
        return turns, file.tell() / 1e6


def run(folder, megabytes="500"):
    state = folder / "state"
    turns, size = write_transcript(state, int(megabytes))
    print(f"One transcript of {size:,.0f} MB, with {turns:,} turns.\n")
    rows = [("Reading it", *whole_process(state, command=(sys.executable, "-c", _READ)))]
    for arguments in (("sync",), ("sync", "--since", "3650d")):
        rows.append((f"`{' '.join(arguments)}`", *whole_process("--state-dir", state, *arguments)))
    print_table(("", "Wall ms", "CPU ms", "Peak MB"), rows)
