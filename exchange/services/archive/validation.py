"""Validates a loaded chronicle as its pages will read it, so that a damaged export is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from pydantic import TypeAdapter
from pydantic_core import to_json

from characters.models import Character
from characters.queries.story import LISTS, STORY_NAMES, Story
from characters.services import journal
from chronicles.models import Member
from conflicts.models import Challenge, Contestant, StatusChange
from disciplines.queries.audit.books import read
from disciplines.queries.audit.report import audit
from disciplines.queries.drafts import DraftBuyer
from disciplines.queries.gaps import GapCase
from exchange.reading.limits import Unreadable
from exchange.reading.values import REPORTED_EVERY, Reading
from rulebook.character.sheet import BLANK
from rulebook.learning.prices import Terms
from rulebook.play import challenges
from story.queries.notices import Audience

TERMS = TypeAdapter(Terms)
ENDED_DOWNTIME = TypeAdapter(dict[str, dict[UUID, UUID | None]])


@contextmanager
def _reading(what: object) -> Iterator[None]:
    try:
        yield
    except (ValidationError, ValueError, TypeError, LookupError, AttributeError):
        raise Unreadable(_("This export is damaged at %(what)s."), what=what) from None


def _check_story(told: Story) -> None:
    for part, text in told.items():
        if part not in STORY_NAMES or isinstance(text, list) != (part in LISTS):
            raise ValueError(part)


def validate_chronicle(member: Member, reading: Reading) -> None:
    chronicle = member.chronicle
    rules = member.rules
    for listing in rules.entries:
        with _reading(listing.name):
            if faults := dict(rules.faults(listing)):
                raise ValidationError(faults)
    characters = Character.objects.open_to(member)
    total = characters.count()
    for done, (character, books) in enumerate(read(characters, member.chronicle.zone), 1):
        if done % REPORTED_EVERY == 0:
            reading.report(_("Step 2 of 2, checking characters"), done, total)
        with _reading(character.name):
            journal.check_sheet(rules, character.sheet)
            sheet = BLANK
            for changes in filter(None, (line.changes for line in books.lines)):
                journal.check_sheet(rules, sheet := sheet.after(changes))
            if character.is_unapproved:
                DraftBuyer(rules, character).purchases()
    with _reading(_("a request")):
        for request in chronicle.requests.iterator():
            TERMS.validate_json(to_json(request.facts), strict=True)
            request.label(rules)
        for sent in chronicle.gap_requests.all():
            journal.check_sheet(rules, GapCase(member, sent).filled.sheet)
            _check_story(sent.story)
    with _reading(_("a ready-made character")):
        for row in chronicle.ready_made.all():
            journal.check_sheet(rules, row.sheet)
            _check_story(row.story)
    with _reading(_("a challenge")):
        # A proposal's pools are worked out afresh whenever it is shown.
        for proposal in Challenge.objects.filter(
            chronicle=chronicle, status=Challenge.Status.PENDING
        ):
            if faults := dict(challenges.faults(rules, proposal.tried, bool(proposal.target_id))):
                raise ValidationError(faults)
    with _reading(_("a clash")):
        if Contestant.objects.filter(clash__chronicle=chronicle, terms=[]).exists():
            raise ValueError("a contestant with no pool")
    with _reading(_("a death or a retirement")):
        for change in StatusChange.objects.filter(chronicle=chronicle).exclude(ended_downtime={}):
            ended = ENDED_DOWNTIME.validate_python(change.ended_downtime)
            authors = {pk for records in ended.values() for pk in records.values() if pk}
            if authors and chronicle.members.filter(pk__in=authors).count() < len(authors):
                raise ValueError("an answer by no member")
    with _reading(_("a notice")):
        for audience in chronicle.notices.values_list("audience", flat=True):
            Audience.model_validate(audience)
    with _reading(_("the audit")):
        audit(chronicle, characters)
