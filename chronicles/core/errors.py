"""What services raise, besides Django's ValidationError, PermissionDenied and Http404."""

from collections.abc import Iterable

from rulebook.core.refusals import Refusal


class Refused(Exception):
    """The game's rules refuse."""

    def __init__(self, refusals: Iterable[Refusal]) -> None:
        self.refusals = list(refusals)
        super().__init__(" ".join(refusal.message for refusal in self.refusals))


class Conflict(Exception):
    """Already decided, or edited since it was read."""


class Throttled(Exception):
    def __init__(self, message: str, seconds: int) -> None:
        super().__init__(message)
        self.seconds = seconds
