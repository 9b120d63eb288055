"""Which journal entries an admin can reverse."""

from functools import cached_property

from django.db.models import Max
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Kind
from characters.queries.ledger import refundable


class Reversals:
    """For one character. These obstacles cannot be overruled."""

    def __init__(self, character: Character) -> None:
        self.character = character

    @cached_property
    def _last_rewrite(self) -> int:
        rewrites = self.character.entries.filter(kind=Kind.REWRITE)
        return int(rewrites.aggregate(last=Max("number", default=0))["last"])

    @cached_property
    def _refundable(self) -> int:
        return refundable(self.character)

    def rewritten_since(self, entry: Entry) -> str:
        if entry.kind != Kind.AWARD and entry.number < self._last_rewrite:
            return _("The sheet has been rewritten since, which refunded and replaced that.")
        return ""

    def obstacle(self, entry: Entry) -> str:
        """Empty if there is none."""
        if entry.kind == Kind.OPENING:
            return _("A starting sheet cannot be undone. Edit the sheet instead.")
        if entry.kind == Kind.REWRITE:
            return _("A rewrite cannot be undone. Allow another instead.")
        if rewritten := self.rewritten_since(entry):
            return rewritten
        if entry.kind == Kind.PURCHASE:
            return _("A purchase is taken back by undoing its request.")
        if entry.kind == Kind.SPEND and -entry.xp > self._refundable:
            return _("That XP has been given back already. Undo the refund first.")
        return ""
