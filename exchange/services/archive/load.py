"""Loading an export into an empty chronicle, exactly as it was."""

import uuid
from itertools import islice
from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.utils.translation import gettext as _

from characters.models import Character, Entry, Ownership, Status
from chronicles.core.bulk import insert
from chronicles.core.services import service
from chronicles.models import Introduction, Member, Role, User
from chronicles.services.chronicles import change_chronicle
from exchange.queries import history
from exchange.queries.archive import Model, tables
from exchange.queries.plan import Plan, Step, Verdict
from exchange.reading import limits
from exchange.reading.cells import short
from exchange.reading.limits import Unreadable
from exchange.reading.source import parsed
from exchange.reading.values import Reading
from exchange.services.archive.records import Records, Table
from exchange.services.archive.upgrades import drop_old_columns, upgrade
from exchange.services.archive.validation import validate_chronicle
from rulebook.core.words import fold
from rulebook.rulesets.rules import RULESETS, load
from story.models import Plot
from story.services import indexing

BATCH = 2000
MEMBERS = Member._meta.label_lower
CHARACTERS = Character._meta.label_lower
NOTHING = Table(columns=[], rows=[])


class Settings(pydantic.BaseModel):
    time_zone: str
    latitude: float | None = None
    longitude: float | None = None
    house_rules: dict[str, Any] = {}


class Heading(Settings):
    id: uuid.UUID
    ruleset: str


class Archive(pydantic.BaseModel):
    version: int
    chronicle: Heading
    tables: dict[str, Table]

    def table(self, label: str) -> Table:
        """One that an older release did not have is empty."""
        return self.tables.get(label, NOTHING)


@service(Role.ADMIN)
def load_chronicle(member: Member, reading: Reading) -> Plan:
    archive = parsed(Archive, reading.archive)
    chronicle = member.chronicle
    if reading.limited:
        entries = archive.table(Entry._meta.label_lower)
        limits.check_counts(len(archive.table(CHARACTERS).rows), len(entries.rows))
    _check_fits(member, archive)
    drop_old_columns(archive.tables, archive.version)
    records = Records(chronicle, archive.tables, reading.pictures)
    first = [records.new_id(str(old)) for old in archive.table(MEMBERS).column("id")[:500]]
    first += [records.new_id(str(old)) for old in archive.table(CHARACTERS).column("id")[:1]]
    here = (x.filter(pk__in=first).exists() for x in (chronicle.members, chronicle.characters))
    if archive.chronicle.id == chronicle.pk or any(here):
        reading.warn(_("This chronicle already holds that export, so nothing is added."))
        return _plan(member, reading, Verdict.KEPT)
    if (
        chronicle.characters.exclude(status=Status.WITHDRAWN).exists()
        or chronicle.catalogue.exists()
        or chronicle.ready_made.exists()
    ):
        message = _(
            "A whole chronicle goes into an empty one, and this has characters or catalogue "
            "entries. Create a new chronicle, and import the file there."
        )
        raise Unreadable(message)
    try:
        with transaction.atomic():
            _write(member, archive, records, reading)
            validate_chronicle(member, reading)
            upgrade(member, archive.version)
            indexing.rebuild(chronicle.pk)
    except (IntegrityError, DataError):
        raise Unreadable(_("This export is damaged: its records contradict each other.")) from None
    if chronicle.characters.owned(Ownership.UNCLAIMED).exists():
        message = _(
            "Accounts are not exported. Print slips, so that players can claim their sheets."
        )
        reading.warn(message)
    if Plot.objects.visible_to(member).filter(hidden_from__isnull=False).exists():
        message = _(
            "Some plots were hidden from storytellers, whose accounts are not exported. Invite "
            "them as players, hide the plots from them again, and then make them storytellers."
        )
        reading.warn(message)
    return _plan(member, reading, Verdict.NEW)


def _check_fits(member: Member, archive: Archive) -> None:
    if (ruleset := archive.chronicle.ruleset) != member.chronicle.ruleset:
        name = load(ruleset).ruleset.name if ruleset in RULESETS else short(ruleset)
        message = _("This export needs a chronicle whose ruleset is %(name)s.")
        raise Unreadable(message, name=name)
    if strange := sorted(archive.tables.keys() - tables().keys()):
        raise Unreadable(_("This release has no table “%(name)s”."), name=short(strange[0]))


def _create(model: Model, rows: list[dict[str, Any]]) -> None:
    if model is Entry:  # the journal is most of any chronicle
        insert(Entry, rows)
        return
    records = [model(**row) for row in rows]
    for record in records:
        if isinstance(record, Character):
            record.folded_name = fold(record.name)
    model._base_manager.bulk_create(records)


def _write(member: Member, archive: Archive, records: Records, reading: Reading) -> None:
    # The importer takes up their own history. Nobody else's account is ever attached.
    people = archive.table(MEMBERS)
    for old, name in zip(people.column("id"), people.column("known_as"), strict=False):
        if member.user and User.handle_of(str(name)) == member.user.handle:
            records.same = {str(old): member.pk}
    records.new_id.cache_clear()
    if archive.table(Introduction._meta.label_lower).rows:  # it is replaced, as the settings are
        Introduction.objects.filter(chronicle=member.chronicle).delete()
    done = 0
    total = sum(len(table.rows) for table in archive.tables.values())
    for label in archive.tables:
        rows = (x for x in records.of(label) if not (label == MEMBERS and x.get("id") == member.pk))
        while batch := list(islice(rows, BATCH)):
            _create(tables()[label], batch)
            done += len(batch)
            if total > BATCH:
                reading.report(_("Step 1 of 2, writing records"), done, total)
    chronicle = member.chronicle
    chronicle.house_rules = {}
    chronicle.catalogue_stamp = uuid.uuid4()
    chronicle.save()
    games = list(chronicle.games.all())
    try:
        member.rules  # noqa: B018 (reads the catalogue, which must hang together)
        change_chronicle(member, **archive.chronicle.model_dump(include={*Settings.model_fields}))
    except (ValidationError, pydantic.ValidationError, TypeError):
        raise Unreadable(_("This export’s settings or catalogue are damaged.")) from None
    # They come with their own time zone, so taking it on is no revision of them.
    chronicle.games.bulk_update(games, ["revision", "revised_at"])


def _plan(member: Member, reading: Reading, verdict: Verdict) -> Plan:
    found = Character.objects.open_to(member).exclude(status=Status.WITHDRAWN)
    characters = list(found.select_related("player__user"))
    ledgers = history.recorded(characters)
    steps = [Step(x, verdict, old=ledgers[x.pk]) for x in characters]
    added = sum(len(step.old) for step in steps) if verdict == Verdict.NEW else 0
    reading.rules = member.rules  # with the export's own clans and powers
    return Plan(reading, steps, restored_entries=added)
