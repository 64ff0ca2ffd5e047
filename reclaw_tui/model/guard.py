"""Running rules over stored text, so that one that raises costs a verdict and not the command."""

from reclaw_tui.model.errors import ReclawError

# A store that fails is no rule's fault, and its callers know what to say.
_PASSED_ON: tuple[type[Exception], ...] = (ReclawError, OSError)


class Guard:
    """`with Guard() as guard:` ends its block where a rule raises. What it was judging is then unchecked."""

    # Blank unless a rule has raised. An exception's message may quote the text, so only its kind is named.
    failure = ""

    def __enter__(self) -> "Guard":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if not isinstance(error, Exception) or isinstance(error, _PASSED_ON):
            return False
        self.failure = f"A rule failed on it with {type(error).__name__}"
        return True
