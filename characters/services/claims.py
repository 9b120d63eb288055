"""How a member comes by a sheet: an invite promises it, or she claims it and staff confirm."""

from collections import Counter
from collections.abc import Collection
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character, Claim, News, Ownership, Promise, Status
from characters.queries.claims import caution_lines, on_offer, waiting_claims
from characters.services import inbox
from characters.services.handover import awaits, close_claims, hand_over
from chronicles.core import throttle
from chronicles.core.discord_oauth import Identity
from chronicles.core.errors import Conflict
from chronicles.core.services import lock, log, reload_visible, service
from chronicles.core.shown import check_shown
from chronicles.models import Invite, Member, Role, User
from chronicles.services import accounts, discord_accounts, invites
from chronicles.services.channels import ask_once_to_confirm

MAX_PENDING = 5  # of one member
CLAIMS_AN_HOUR = 20
# The same for one who is played, dead or the storytellers', since that is not a newcomer's to know.
NOT_ON_OFFER = gettext_lazy("That character cannot be claimed. Ask a storyteller.")


def promised(invite: Invite) -> Character | None:
    """The character that the invite can still deliver."""
    return Character.objects.claimable().filter(promises__invite=invite).first()


@service(Role.STORYTELLER)
def invite(
    member: Member,
    role: str = Role.PLAYER,
    days: int = invites.DAYS,
    uses: int | None = None,
    character: Character | None = None,
    duties: Collection[str] = (),
) -> Invite:
    if not character:
        return invites.create_invite(member, role, days, uses, duties)
    character = reload_visible(Character.objects.open_to(member), character)
    if not Character.objects.claimable().filter(pk=character.pk).exists():
        played = _("%(name)s already has a player. Take them off the sheet first.")
        message = (
            played if character.ownership == Ownership.PLAYED else _("%(name)s is out of play.")
        )
        raise ValidationError({"character": message % {"name": character}})
    made = invites.create_invite(member, role, days, uses=1, duties=duties)
    Promise.objects.create(invite=made, character=character)
    return made


@transaction.atomic
def accept_invite(user: User, invite: Invite) -> Member:
    lock(invite.chronicle_id)
    character = promised(invite)  # read first: rejoining ends a promise of her old sheet
    member = invites.join(user, invite)
    Invite.objects.filter(pk=invite.pk, promise__isnull=False).update(uses_left=0)
    if character:
        for sheet in _give(member, character):
            log(member, _("claimed %(name)s"), name=sheet)
    return member


@transaction.atomic
def sign_up(user: User, invite: Invite, discord: Identity | None = None) -> Member:
    accounts.save_account(user)
    if user.email:
        ask_once_to_confirm(user)
    if discord:
        discord_accounts.attach(user, discord)
    return accept_invite(user, invite)


def _give(player: Member, character: Character) -> list[Character]:
    """Returns every sheet that has changed hands."""
    others = Invite.objects.usable().filter(promise__character=character)
    others.update(revoked_at=timezone.now())
    sheets = [character]
    if awaits(character, player):  # or her next character would miss their share
        hers = Character.objects.filter(player=character.player, status=Status.DEAD)
        claimed = Claim.objects.pending().values("character")  # staff have yet to decide those
        sheets = [*hers.exclude(pk=character.pk).exclude(pk__in=claimed), character]
    for sheet in sheets:
        sheet.listed |= sheet.ownership == Ownership.STORYTELLERS
        hand_over(sheet, player, claimed=True)
        sheet.save(update_fields=["player", "listed", "notes", "storyteller_notes"])
    return sheets


@service(Role.PLAYER)
def claim(member: Member, character: Character) -> Claim:
    """Saying it again while it waits changes nothing."""
    character = reload_visible(Character.objects.visible_to(member), character)
    pending = Claim.objects.filter(member=member).pending()
    if same := pending.filter(character=character).first():
        return same
    if not on_offer(member).filter(pk=character.pk).exists():
        raise ValidationError({"character": NOT_ON_OFFER})
    if pending.count() >= MAX_PENDING:
        raise Conflict(_("You have %d claims waiting. Withdraw one first.") % MAX_PENDING)
    throttle.attempt(f"claim:{member.pk}", CLAIMS_AN_HOUR, throttle.HOUR)
    made = Claim.objects.create(member=member, character=character)
    staff = member.chronicle.members.staff().values_list("pk", flat=True)
    inbox.tell(member, News.Kind.CLAIM, made.pk, members=staff)
    return made


@service(Role.PLAYER)
def withdraw_claim(member: Member, claim: Claim) -> Claim:
    claim = reload_visible(member.claims.all(), claim)
    if claim.status != Claim.Status.PENDING:
        raise Conflict(_("This claim is no longer waiting."))
    inbox.withdraw(claim.pk, News.Kind.CLAIM)
    claim.status = Claim.Status.WITHDRAWN
    claim.save(update_fields=["status"])
    return claim


def _still_pending(member: Member, ids: Collection[UUID]) -> list[Claim]:
    found = Claim.objects.filter(member__chronicle=member.chronicle_id, pk__in=ids)
    claims = list(found.select_related("member__user", "character"))
    if len(claims) < len(set(ids)):
        raise Http404
    waiting = set(found.visible_to(member).pending().values_list("pk", flat=True))
    if over := [x for x in claims if x.pk not in waiting]:
        message = _("Nothing was done, because a claim is no longer waiting: %(names)s.")
        raise Conflict(message % {"names": ", ".join(x.character.name for x in over)})
    return claims


@service(Role.STORYTELLER)
def confirm_claims(member: Member, ids: Collection[UUID], shown: str | None = None) -> int:
    """All or none. Any rival claim is declined."""
    claims = _still_pending(member, ids)
    check_shown(shown, caution_lines(waiting_claims(member)))
    claimants = Counter(x.character for x in claims)
    if contested := [x.name for x, count in claimants.items() if count > 1]:
        message = _("Nothing was done. Choose one player for: %(names)s.")
        raise ValidationError(message % {"names": ", ".join(contested)})
    for one in claims:
        for sheet in _give(one.member, one.character):
            log(member, _("confirmed that %(who)s plays %(name)s"), who=one.member, name=sheet)
    return len(claims)


@service(Role.STORYTELLER)
def decline_claims(member: Member, ids: Collection[UUID]) -> int:
    claims = _still_pending(member, ids)
    close_claims(Claim.objects.filter(pk__in=ids), Claim.Status.DECLINED)
    for one in claims:
        log(
            member,
            _("declined the claim of %(who)s to %(name)s"),
            who=one.member,
            name=one.character,
        )
    return len(claims)
