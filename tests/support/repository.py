"""A project with a git history, made at the times that a test names."""

import os
import subprocess

from reclaw_tui.model.clock import parse_time
from tests.support.agents import ClaudeProject, write


def dated(path, day):
    os.utime(path, (moment := parse_time(f"{day}T12:00:00Z"), moment))
    return path


class CodedProject(ClaudeProject):
    """Its topics say that they were written on 2026-11-20."""

    def __init__(self, home, name="shop_api"):
        super().__init__(home, name)
        self.git("init", "-q")

    def git(self, *words, day="2026-01-01"):
        times = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
        command = ["git", "-c", "user.name=ops", "-c", "user.email=ops@example.org", *words]
        return subprocess.check_output(command, cwd=self.folder, env=os.environ | times, text=True).strip()

    def commit(self, day, files):
        """None deletes a file."""
        for name, text in files.items():
            (self.folder / name).unlink() if text is None else write(self.folder / name, text)
        self.git("add", "-A")
        self.git("commit", "-qm", "Work", day=day)
        return self.git("rev-parse", "HEAD")
