"""Bringing a file in: read it, plan, and write all of the plan or none."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models.functions import Length
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Kind
from characters.services import journal
from characters.services.awards import OPENING_XP, award_facts
from characters.services.portraits import set_portrait
from characters.services.roster_invites import keep_addresses
from characters.services.sheets import open_sheets
from chronicles.core.errors import Conflict
from chronicles.core.services import log, service
from chronicles.models import Member, Role
from disciplines.models import Draft, Drink
from exchange import formats
from exchange.models import Import
from exchange.queries.history import reason_for
from exchange.queries.plan import Plan, Step, Verdict
from exchange.queries.planner import Planner
from exchange.reading.cells import tidy
from exchange.reading.values import Choices, Line, Progress, Reading
from exchange.services.archive.load import load_chronicle
from exchange.services.archive.staging import Staged, copy_in, staging
from exchange.services.pictures import decode_portraits
from story.models import Boon
from story.services import indexing
from story.services.boons import bring_in_boons
from story.services.groups import join_named
from story.services.standing import set_standing

ENTRIES_AT_ONCE = 1000  # to keep a large import's memory small
WAITS = timedelta(days=1)
MAX_WAITING = 400 * 1024 * 1024  # bytes, of all chronicles together


class Unanswered(ValidationError):
    def __init__(self, reading: Reading) -> None:
        super().__init__({"answers": [str(question) for question in reading.unanswered]})


def start_reading(member: Member, choices: Choices, progress: Progress | None = None) -> Reading:
    zone = member.chronicle.zone
    own = not member.is_storyteller
    return Reading(member.rules, zone, choices, own=own, whole=member.is_admin, progress=progress)


def read(content: bytes, reading: Reading) -> Reading:
    return decode_portraits(formats.read(content, reading))


def preview(member: Member, content: bytes, reading: Reading) -> Plan:
    if not read(content, reading).archive:
        return Planner(member, reading).made()
    # Only the database can say whether a whole chronicle will load.
    with staging(member, reading) as staged:
        if staged:
            return staged.plan
    with transaction.atomic():
        plan = load_chronicle(member, reading)
        transaction.set_rollback(True)
    member.chronicle.refresh_from_db()
    return plan


def import_file(member: Member, name: str, content: bytes, reading: Reading) -> tuple[Import, Plan]:
    """The file is read before the lock is taken, so that a slow one holds nobody up."""
    with staging(member, read(content, reading)) as staged:
        return bring_in(member, name, reading, staged)


def import_held(member: Member, held: Import, reading: Reading) -> None:
    """The finished record keeps the held one's id, which makes a double tap harmless."""
    with staging(member, read(bytes(held.content), reading)) as staged:
        bring_in(member, held.name, reading, staged, held.pk)


@service(Role.PLAYER)
def bring_in(
    member: Member, name: str, reading: Reading, staged: Staged | None, id: UUID | None = None
) -> tuple[Import, Plan]:
    if id and not Import.objects.waiting_for(member).filter(pk=id).exists():
        raise Conflict(_("This file is no longer waiting to be imported."))
    if staged:
        plan = copy_in(member, staged)
    elif reading.archive:
        plan = load_chronicle(member, reading)
    else:
        plan = Planner(member, reading).made()
        if reading.unanswered:
            raise Unanswered(reading)
        _carry_out(member, plan)
    Import.objects.waiting_for(member).delete()
    record = _record(member, name)
    record.pk = id or record.pk
    record.done = True
    record.format = reading.format
    record.warnings = reading.warnings
    record.new_characters = plan.new_characters
    record.new_entries = plan.new_entries
    record.save()
    text = _("imported %(name)s (new characters: %(characters)d, XP entries: %(entries)d)")
    log(member, text, name=record.name, characters=plan.new_characters, entries=plan.new_entries)
    return record, plan


def _record(member: Member, name: str) -> Import:
    name = tidy(name.encode(errors="replace").decode())[:255]
    draft = not member.is_storyteller
    return Import(chronicle_id=member.chronicle_id, by=member, name=name, as_draft=draft)


def _carry_out(member: Member, plan: Plan) -> None:
    Member.objects.bulk_create(plan.new_players, batch_size=500)
    for step in plan.steps:
        _correct_sheet(member, step)
    _open_sheets(member, plan)
    keep_addresses(member, plan.addresses)
    _write_entries(member, plan)
    _write_court(member, plan)
    _write_bonds(member, plan)


def _write_entries(member: Member, plan: Plan) -> None:
    waiting: list[journal.NewEntry] = []
    for step in plan.reading.counted(_("Step 2 of 2, writing characters"), plan.steps):
        waiting += [_entry(member, step.character, line) for line in step.lines]
        if len(waiting) >= ENTRIES_AT_ONCE:
            journal.write(member.rules, *waiting)
            waiting = []
    journal.write(member.rules, *waiting)


def _write_bonds(member: Member, plan: Plan) -> None:
    drinks = (
        Drink(
            chronicle_id=member.chronicle_id,
            drinker=bond.drinker.character,
            donor=bond.donor.character,
            secret=bond.secret,
            by=member,
            decided_at=timezone.now(),
            status=Drink.Status.CONFIRMED,
            decided_by=member,
        )
        for bond in plan.bonds
        for _drink in range(bond.drinks)
    )
    Drink.objects.bulk_create(drinks, batch_size=500)


def _write_court(member: Member, plan: Plan) -> None:
    if plan.groups:
        join_named(member, {k: [x.character.pk for x in steps] for k, steps in plan.groups.items()})
    for step in plan.standings:
        if incoming := step.incoming:
            why = _("Imported")
            status = incoming.court_status
            titles = incoming.titles
            step.character = set_standing(member, step.character, status, titles, why, override=why)
    bring_in_boons(
        member,
        [
            Boon(
                creditor=x.creditor.character,
                debtor=x.debtor.character,
                level=x.read.level,
                reason=x.read.reason,
                created_at=x.read.at or timezone.now(),
                fingerprint=fingerprint,
            )
            for fingerprint, x in plan.boons.items()
        ],
    )


def _entry(member: Member, character: Character, line: Line) -> journal.NewEntry:
    fields: dict[str, Any] = {"xp": line.xp, "effective_at": line.at}
    if line.reverses:
        fields |= {"reverses_id": line.reverses, "facts": OPENING_XP | {"mended": True}}
    elif character.provisional or character.is_unapproved or line.forward:
        origin = {"forward": True} if line.forward else {"source": line.source}
        fields["facts"] = OPENING_XP | origin
    elif line.kind == Kind.AWARD:  # or a file would be a way round the audit
        fields["facts"] = award_facts(member)
    if line.corrects:
        fields["facts"] = fields.get("facts", {}) | {"corrects": str(line.corrects)}
    return journal.NewEntry(member, character, line.kind, reason_for(line), **fields)


def _correct_sheet(member: Member, step: Step) -> None:
    character = step.character
    incoming = step.incoming
    for name, text in step.texts.items():
        setattr(character, name, text)
    if step.texts and step.verdict != Verdict.NEW:
        character.save(update_fields=list(step.texts))
    if step.verdict == Verdict.REPLACED and incoming:
        character.names |= incoming.names
        character.save(update_fields=["names"])
        if changes := character.sheet.changes_to(incoming.sheet):
            entry = journal.NewEntry(
                member, character, Kind.OPENING, _("Imported"), changes=changes
            )
            journal.write(member.rules, entry)


def _open_sheets(member: Member, plan: Plan) -> None:
    steps = [x for x in plan.steps if x.verdict == Verdict.NEW]
    for step in steps:
        if step.incoming and step.character.is_dead:
            vars(step.character).update(step.incoming.death)
    open_sheets(member, characters := [x.character for x in steps], _("Imported"))
    indexing.add(characters)
    Draft.objects.bulk_create(Draft(character=x) for x in characters if x.is_unapproved)
    for step in steps:
        if step.incoming and step.incoming.portrait:
            set_portrait(member, step.character, plan.reading.pictures[step.incoming.portrait])


@service(Role.PLAYER)
def hold_for_preview(member: Member, name: str, content: bytes) -> Import:
    """Each member has one file waiting at the most. The oldest of all make room for it."""
    waiting = Import.objects.filter(done=False)
    (waiting.filter(by=member) | waiting.filter(created_at__lt=timezone.now() - WAITS)).delete()
    room = MAX_WAITING - len(content)
    crowded_out = []
    for pk, size in waiting.order_by("-created_at").values_list("pk", Length("content")):
        room -= size
        if room < 0:
            crowded_out.append(pk)
    waiting.filter(pk__in=crowded_out).delete()
    record = _record(member, name)
    record.content = content
    record.save()
    return record
