"""What every part of filling in asks: what would suit her, and whether it is allowed."""

from collections.abc import Iterable, Sequence

from rulebook.character.sheet import Sheet
from rulebook.core.refusals import Refusal
from rulebook.learning import creation
from rulebook.learning.allowances import Count, counts
from rulebook.learning.prices import Purchase
from rulebook.rulesets.catalogue import Listing, Trait
from rulebook.rulesets.leanings import leaning_of
from rulebook.rulesets.rules import Rules


def is_open(listing: Listing) -> bool:
    return listing.is_offered and listing.availability == "open"


class Chooser:
    def __init__(self, rules: Rules, clan: str, purchases: Sequence[Purchase]) -> None:
        self.rules = rules
        self.purchases = purchases
        self.bought = {purchase.trait for purchase in purchases}
        self._last: tuple[Sheet, set[Refusal]] | None = None
        self._ranks = {slug: n for n, slug in enumerate(leaning_of(rules, clan).traits)}

    def rank(self, slug: str) -> int:
        """The lower, the better it suits her clan."""
        return self._ranks.get(slug, len(self._ranks))

    def suits(self, slug: str) -> bool:
        return slug in self._ranks

    def entries(self, kind: str) -> list[Trait]:
        """Those that the club leaves open, the best suited first."""
        found = filter(is_open, self.rules.traits.of_kind(kind))
        return sorted(found, key=lambda entry: self.rank(entry.slug))

    def objections(self, sheet: Sheet) -> set[Refusal]:
        """All that an approver would be told, but for the counts and what is incomplete."""
        if not (self._last and self._last[0] == sheet):  # an option taken is the next one's start
            self._last = (sheet, self._objections(sheet))
        return self._last[1]

    def _objections(self, sheet: Sheet) -> set[Refusal]:
        priced, final = creation.spend(self.rules, sheet, self.purchases)
        flags = creation.flags_of_lists(self.rules, sheet, final)
        refusals = [refusal for purchase in priced for refusal in purchase.refusals]
        return {*creation.check_lists(self.rules, sheet, final), *refusals, *flags}

    def allowed(self, sheet: Sheet, options: Iterable[Sheet]) -> Iterable[Sheet]:
        """The options that bring no objection which the sheet does not have already."""
        known = self.objections(sheet)
        return (option for option in options if self.objections(option) <= known)

    def first(self, sheet: Sheet, options: Iterable[Sheet]) -> Sheet:
        """The first option that is allowed, or else the sheet as it is."""
        return next(iter(self.allowed(sheet, options)), sheet)

    def count(self, sheet: Sheet, part: str) -> Count:
        nothing_due = Count(part, "", "", "", met=True)
        return next((x for x in counts(self.rules, sheet) if x.part == part), nothing_due)

    def is_complete(self, sheet: Sheet, *parts: str) -> bool:
        return all(x.met and not x.left for x in counts(self.rules, sheet) if x.part in parts)
