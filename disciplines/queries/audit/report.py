import hashlib
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID, uuid5

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from characters.models import Character, Entry
from characters.models.character import CharacterQuerySet
from characters.models.journal import public_reason
from characters.queries.ledger import Balance
from chronicles.models import Chronicle, Member
from disciplines.models import Review
from disciplines.queries.audit.books import BATCH_SIZE, read
from disciplines.queries.audit.overrulings import overruled_for
from rulebook.character.history import EDIT
from rulebook.core.secret_text import MARKS
from rulebook.learning.audit.books import Books, Line
from rulebook.learning.audit.checks import CHECKS

OF_SHEETS = ("dots-unaccounted", "illegal-sheet")


@dataclass
class Finding:
    code: str
    character: Character
    key: str  # the same at every audit, so that a review stays with it
    message: str
    numbers: list[int]  # of the entries behind it
    at: datetime | None
    review: Review | None = None
    entries: list[UUID] = field(default_factory=list)  # filled by `link`

    @property
    def id(self) -> UUID:
        return uuid5(self.character.pk, self.key)


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    characters: int = 0
    entries: int = 0
    days: dict[int, Balance] = field(default_factory=lambda: defaultdict(Balance))

    def over_time(self) -> list[tuple[datetime, int, int]]:
        """Everybody's XP earned and spent, so far, on each day that it moved."""
        earned = 0
        spent = 0
        points = []
        for day, moved in sorted(self.days.items()):
            earned = earned + moved.earned
            spent = spent + moved.spent
            points.append((datetime.fromordinal(day), earned, spent))
        return points

    def narrowed(self, code: str = "", reviewed: bool | None = None) -> list[Finding]:
        return [
            x for x in self.findings if code in ("", x.code) and reviewed in (None, bool(x.review))
        ]


def audited_by(member: Member) -> CharacterQuerySet:
    if not member.may_audit:
        raise PermissionDenied
    return Character.objects.books_open_to(member).audited()


def _fingerprint(books: Books) -> str:
    """The key of a finding that has no entry. It changes with the sheet, to be reviewed again."""
    sheet = books.sheet
    facts = (sheet.creature, sheet.clan, sheet.chosen_discipline, sorted(sheet.traits.items()))
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _tells_of_sheet(code: str, lines: list[Line]) -> bool:
    edited = code == "override" and any(x.kind == EDIT for x in lines)
    return edited or code in OF_SHEETS or not all(x.xp for x in lines)


def _discreetly(code: str, message: str, lines: list[Line]) -> str:
    """The checks read whole reasons, so that every reader gets the same findings."""
    if _tells_of_sheet(code, lines):
        return _("This concerns the sheet and not its XP. An admin can read more.")
    marked = (line.reason for line in lines if MARKS.has(line.reason))
    for reason in sorted(marked, key=len, reverse=True):  # a reversal may quote its original
        message = message.replace(reason, public_reason(reason))
    return message


def audit(chronicle: Chronicle, characters: CharacterQuerySet, discreet: bool = False) -> Report:
    """`discreet` is for a reader who may see ledgers and not sheets."""
    reviews = {(x.character_id, x.key): x for x in chronicle.reviews.select_related("by__user")}
    report = Report()
    overruled = overruled_for(characters)
    for character, books in read(characters, chronicle.zone):
        report.characters += 1
        report.entries += len(books.lines)
        for line in books.lines:
            if line.xp:
                report.days[line.at.toordinal()].add(line.kind, line.xp)
        for code, check in CHECKS.items():
            for message, lines in check(books, chronicle.rules):
                if discreet:
                    message = _discreetly(code, message, lines)
                key = f"{code}:{lines[-1].number if lines else _fingerprint(books)}"
                numbers = [x.number for x in lines]
                at = lines[-1].at if lines else None
                review = reviews.get((character.pk, key))
                finding = Finding(code, character, key, message, numbers, at, review)
                report.findings.append(finding)
        for one in overruled.get(character.pk, ()):
            for code, message in one.findings():
                if discreet:
                    message = _("This concerns downtime and not XP. An admin can read more.")
                key = f"{code}:{one.key}"
                review = reviews.get((character.pk, key))
                finding = Finding(code, character, key, message, [], one.at, review)
                report.findings.append(finding)
    return report


def link(findings: list[Finding]) -> list[Finding]:
    """Looks up the ids of the entries behind these findings."""
    for start in range(0, len(findings), BATCH_SIZE):
        some = findings[start : start + BATCH_SIZE]
        entries = Entry.objects.filter(
            character__in={x.character for x in some},
            number__in={number for x in some for number in x.numbers},
        )
        ids = {(c, n): pk for c, n, pk in entries.values_list("character_id", "number", "pk")}
        for finding in some:
            finding.entries = [ids[finding.character.pk, number] for number in finding.numbers]
    return findings
