"""A folder of Markdown memory, and the commands that an operator runs on it."""


class Workspace:
    def __init__(self, root, reclaw, *flags):
        self.root, self._reclaw, self._flags = root, reclaw, flags
        root.mkdir(parents=True, exist_ok=True)

    def __call__(self, *arguments):
        return self._reclaw(*self._flags, *arguments)

    def write(self, text, path="MEMORY.md"):
        (file := self.root / path).parent.mkdir(parents=True, exist_ok=True)
        # As agents do. It also gives a new stamp, however coarse the clock.
        (staged := file.with_name(".staged")).write_bytes(text if isinstance(text, bytes) else text.encode())
        staged.replace(file)

    def read(self, path="MEMORY.md"):
        return (self.root / path).read_bytes().decode()

    def reviewed(self, text, path="MEMORY.md"):
        self.write(text, path)
        if waiting := self.waiting():
            assert self("accept", "--force", *(row["id"] for row in waiting)).code == 0

    def waiting(self):
        return self("queue", "changes", "--json").json

    def changes(self):
        return sorted((row["change"], row["text"]) for row in self.waiting())

    def entries(self):
        return self("list", "--filter", "source:notes", "--json").json

    def id_of(self, words):
        (found,) = {row["id"] for row in (*self.waiting(), *self.entries()) if words in row["text"]}
        return found
