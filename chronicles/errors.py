"""How a service says no, besides Django's ValidationError, PermissionDenied and Http404."""

from collections.abc import Iterable, Mapping

from rulebook.refusals import Refusal


class Refused(Exception):
    """The game's rules refuse."""

    def __init__(self, refusals: Iterable[Refusal]) -> None:
        self.refusals = list(refusals)
        super().__init__(" ".join(refusal.message for refusal in self.refusals))


class Conflict(Exception):
    """Already decided, or edited since it was read. `now` has what the edited fields hold."""

    def __init__(self, message: str, now: Mapping[str, object] | None = None) -> None:
        super().__init__(message)
        self.now = now or {}


class Throttled(Exception):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds
