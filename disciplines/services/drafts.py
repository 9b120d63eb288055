"""Making a character: a player's draft, from its first dots to a storyteller's approval."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character, Kind, News, Status
from characters.models.character import UNAPPROVED
from characters.queries import story
from characters.queries.ledger import balance
from characters.services import deaths, inbox, journal
from characters.services.awards import OPENING_XP, award_entry
from characters.services.portraits import set_portrait
from characters.services.rewrites import REWRITTEN, fields_after_rewrite
from characters.services.sheets import edit_character, open_sheet
from chronicles.core.errors import Conflict
from chronicles.core.services import Overruling, enforce, log, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.models import Draft, Request
from disciplines.queries import summaries
from disciplines.queries.buyer import pending_for
from disciplines.queries.drafts import DraftBuyer, check_room_for_draft, starting_dots
from disciplines.services import notifications
from disciplines.services.learning import MAX_PENDING, close_request, grant, new_request
from rulebook.character.sheet import starting_sheet
from rulebook.learning.checks import check_not_own
from rulebook.learning.creation import check_counts, check_on_offer, check_xp_brought, with_grants
from rulebook.learning.filling import fill
from rulebook.learning.filling.story import fill_story
from rulebook.learning.prices import Purchase


def _reloaded_draft(
    member: Member, character: Character, *statuses: str, shown: str | None = None
) -> DraftBuyer:
    character = reload_visible(Character.objects.open_to(member), character)
    if character.status in statuses:
        buyer = DraftBuyer(member.rules, character)
        check_shown(shown, buyer.summary)
        return buyer
    if character.is_unapproved:
        message = _("Not just now: this character is marked “%(status)s”.")
        raise Conflict(message % {"status": character.get_status_display()})
    last = character.entries.filter(kind=Kind.OPENING).latest("number")
    raise Conflict(_("Already decided by %(who)s.") % {"who": last.by})


def _move(buyer: DraftBuyer, status: str) -> Character:
    buyer.character.status = status
    buyer.character.save(update_fields=["status", "listed"])
    return buyer.character


@service(Role.PLAYER)
def start_draft(member: Member, name: str, clan: str = "", creature: str = "vampire") -> Character:
    check_room_for_draft(member)
    sheet = starting_sheet(member.rules, creature, clan)
    enforce(member, check_on_offer(member.rules, sheet))
    return open_sheet(member, sheet, name=name, player=member, status=Status.DRAFT, listed=False)


@service(Role.PLAYER)
def allow_rewrite(member: Member, character: Character) -> Character:
    """A draft for her player. She plays on with the old sheet until it is approved.

    A player needs no leave to begin one for a ready-made character.
    """
    character = reload_visible(Character.objects.open_to(member), character)
    if not character.may_rebuild:
        member.require(Role.STORYTELLER)
    journal.refuse_visitor(character)
    if not character.is_active:
        raise Conflict(_("Only a character who is in play can be rewritten."))
    if character.rewrites.filter(status__in=UNAPPROVED).exists():
        raise Conflict(_("A rewrite of this character is open already."))
    kept = {field: getattr(character, field) for field in (*REWRITTEN, "player")}
    if member.is_storyteller:
        log(member, _("allowed a rewrite of %(name)s"), name=character)
        notifications.sheet_decided(member, character, gettext_lazy("You may rewrite this sheet"))
    sheet = starting_dots(member.rules, character)
    return open_sheet(
        member, sheet, rewrite_of=character, status=Status.DRAFT, listed=False, **kept
    )


@service(Role.PLAYER)
def revise_draft(
    member: Member, /, character: Character, edits: Mapping[str, Any], **options: Any
) -> Character:
    character = _reloaded_draft(member, character, Status.DRAFT).character
    if character.is_played_by(member):
        Draft.objects.filter(character=character).update(typed="")
    return edit_character(member, character, edits, **options)


@service(Role.PLAYER)
def fill_draft(member: Member, character: Character, step: str = "") -> bool:
    """Completes one step, or all of them. Returns whether anything was added."""
    rules = member.rules
    buyer = _reloaded_draft(member, character, Status.DRAFT)
    character = buyer.character
    sheet = fill(rules, character.sheet, step, buyer.draft.wanted)
    if changes := character.sheet.changes_to(sheet):
        entry = journal.NewEntry(member, character, Kind.OPENING, _("Filled in"), changes=changes)
        journal.write(rules, entry)
    told = fill_story(rules, sheet, story.by_part(character)) if step in ("", "story") else {}
    if told:
        edit_character(member, character, told)
    return bool(changes or told)


@service(Role.PLAYER)
def clear_draft(member: Member, character: Character, shown: str | None = None) -> Character:
    """For one who has changed her clan, or her mind about all of it."""
    buyer = _reloaded_draft(member, character, Status.DRAFT, shown=shown)
    character = buyer.character
    blank = starting_sheet(member.rules, character.creature, character.clan)
    if changes := character.sheet.changes_to(blank):
        entry = journal.NewEntry(member, character, Kind.OPENING, _("Cleared"), changes=changes)
        journal.write(member.rules, entry)
    buyer.draft.purchases = []
    buyer.draft.save()
    return character


@service(Role.PLAYER)
def keep_typing(member: Member, character: Character, typed: str) -> None:
    """Only its player's typing is kept, or a storyteller's would replace it."""
    buyer = _reloaded_draft(member, character, Status.DRAFT)
    if buyer.character.is_played_by(member):
        buyer.draft.typed = typed
        buyer.draft.save()


@service(Role.PLAYER)
def spend_starting_xp(
    member: Member, character: Character, purchase: Purchase, shown: str | None = None
) -> Character:
    buyer = _reloaded_draft(member, character, Status.DRAFT)
    if len(buyer.priced) >= MAX_PENDING:
        raise ValidationError(_("A draft may hold %(n)d purchases.") % {"n": MAX_PENDING})
    purchase = buyer.own_spelling(purchase)
    check_shown(shown, summaries.of_purchase(member.rules, purchase, buyer.terms(purchase)))
    enforce(member, [*buyer.check(purchase), *buyer.lacks(purchase)])
    buyer.draft.purchases.append(asdict(purchase))
    buyer.draft.save()
    return buyer.character


@service(Role.PLAYER)
def unspend_starting_xp(member: Member, character: Character, trait: str, rating: int) -> Character:
    buyer = _reloaded_draft(member, character, Status.DRAFT)
    bought = [(x.purchase.trait, x.terms.rating) for x in buyer.priced]
    if (trait, rating) not in bought:
        raise Conflict(_("That purchase has gone already."))
    del buyer.draft.purchases[bought.index((trait, rating))]
    buyer.draft.save()
    return buyer.character


@service(Role.PLAYER)
def submit_draft(member: Member, character: Character, shown: str | None = None) -> Character:
    """The counts may be off: a storyteller can allow that, and sees them before deciding."""
    buyer = _reloaded_draft(member, character, Status.DRAFT, shown=shown)
    banned = [x for x in buyer.breaches if x.code == "banned"]
    enforce(member, [*buyer.check_spending(), *banned])
    Draft.objects.filter(character=character).update(typed="")
    notifications.staff(member)
    return _move(buyer, Status.SUBMITTED)


@service(Role.PLAYER)
def return_draft(
    member: Member, character: Character, reason: str = "", shown: str | None = None
) -> Character:
    """A storyteller sends it back with a note, or its player takes it back."""
    buyer = _reloaded_draft(member, character, Status.SUBMITTED, shown=shown)
    if not buyer.character.is_played_by(member):
        buyer.draft.note = required(reason)
        buyer.draft.returned = buyer.contents
    buyer.draft.returned = buyer.draft.returned or buyer.contents
    buyer.draft.save()
    notifications.sheet_decided(member, buyer.character, gettext_lazy("Sent back"))
    return _move(buyer, Status.DRAFT)


@service(Role.PLAYER)
def discard_draft(
    member: Member, character: Character, reason: str = "", shown: str | None = None
) -> Character:
    buyer = _reloaded_draft(member, character, *UNAPPROVED, shown=shown)
    words = gettext_lazy("Discarded: {why}") if reason else gettext_lazy("Discarded")
    why = format_lazy(words, why=reason)
    journal.write(member.rules, journal.NewEntry(member, buyer.character, Kind.OPENING, str(why)))
    notifications.sheet_decided(member, buyer.character, why)
    Character.objects.filter(pk=character.pk).update(predecessor=None)  # for another to follow
    return _move(buyer, Status.WITHDRAWN)


@service(Role.STORYTELLER)
def approve_draft(
    member: Member, character: Character, override: str = "", shown: str | None = None
) -> Character:
    """Starting purchases become ordinary approved requests, which can be audited and undone."""
    buyer = _reloaded_draft(member, character, Status.SUBMITTED, shown=shown)
    rules = member.rules
    character = buyer.character
    original = character.rewrite_of
    if original and not original.is_active:
        raise Conflict(
            _("%(name)s is out of play. The rewrite waits until she is back.") % {"name": original}
        )
    broken = [
        *check_not_own((original or character).is_played_by(member)),
        *check_counts(rules, character.sheet),
        *buyer.breaches,
        *(() if original else check_xp_brought(rules, buyer.balance.earned - buyer.share)),
        *buyer.check_spending(),
    ]
    overruling = enforce(member, broken, override)
    played = (
        _rewrite(member, buyer, original, overruling)
        if original
        else _open(member, buyer, overruling)
    )
    if grants := played.sheet.changes_to(with_grants(rules, played.sheet)):
        fields: dict[str, Any] = {"changes": grants, "facts": {"grants": sorted(grants)}}
        journal.write(
            rules,
            journal.NewEntry(member, played, Kind.OPENING, _("From the loresheet"), **fields),
        )
    for priced in buyer.priced:
        bought = grant(member, new_request(member, played, priced.purchase, priced.terms))
        inbox.withdraw(bought.pk, News.Kind.DECISION)  # the sheet's approval says it all
    buyer.draft.purchases = []
    buyer.draft.note = ""
    buyer.draft.returned = {}
    buyer.draft.save()
    news = gettext_lazy("The rewrite is approved") if original else gettext_lazy("Approved")
    notifications.sheet_decided(member, played, news)
    return played


def _open(member: Member, buyer: DraftBuyer, overruling: Overruling) -> Character:
    character = buyer.character
    entries = [
        journal.NewEntry(member, character, Kind.OPENING, _("Approved for play"), overruling)
    ]
    if xp := buyer.starting_xp:
        entries.append(award_entry(member, character, xp, _("Starting XP"), facts=OPENING_XP))
    journal.write(member.rules, *entries)
    deaths.succeed(member, character)
    log(member, _("approved %(name)s for play"), name=character)
    character.listed = True
    return _move(buyer, Status.ACTIVE)


def _rewrite(
    member: Member, buyer: DraftBuyer, original: Character, overruling: Overruling
) -> Character:
    """The draft's sheet replaces hers, all that she spent is refunded, and the draft is closed."""
    draft = buyer.character
    for request in pending_for(original):
        close_request(member, request, Request.Status.WITHDRAWN, _("The sheet was rewritten."))
    changes = original.sheet.changes_to(draft.sheet)
    refund = balance(original).spent
    journal.write(
        member.rules,
        journal.NewEntry(
            member, original, Kind.REWRITE, _("Rewritten"), overruling, xp=refund, changes=changes
        ),
        journal.NewEntry(member, draft, Kind.OPENING, _("Approved"), facts={"approved": True}),
    )
    if draft.portrait:
        set_portrait(member, original, bytes(draft.portrait.image))
        set_portrait(member, draft, b"")
    written = fields_after_rewrite(original, draft)
    original = edit_character(member, original, written, names=draft.names)
    original.provisional = False  # or a mended file could replace the new sheet
    original.may_rebuild = False
    original.save(update_fields=["provisional", "may_rebuild"])
    log(member, _("approved the rewrite of %(name)s"), name=original)
    _move(buyer, Status.WITHDRAWN)
    return original
