from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic_core import to_jsonable_python

from characters.models import Character, Memory, News
from characters.queries.roster import unknown_traits
from characters.services import inbox
from chronicles.core import bulk, discord, links
from chronicles.core.errors import Conflict
from chronicles.core.services import log, parse, reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from disciplines.services.actions import release_answers
from rulebook.character.sheet import is_trait
from rulebook.core.words import no_such
from story.models import Delivery, Group, Notice
from story.queries.notices import Audience, held_for, held_lines, reaches_anybody, recipients


def read_audience(member: Member, to: Mapping[str, Any]) -> Audience:
    try:
        audience = parse(Audience, dict(to))
    except ValidationError as error:
        raise ValidationError({"to": error.messages}) from None
    if audience.has and not audience.has.strip("; "):
        raise ValidationError({"to": _("Name a trait.")})
    if sentences := unknown_traits(member, audience.has):
        raise ValidationError({"to": sentences})
    if unknown := [x for x in audience.having if not is_trait(member.rules, x)]:
        raise ValidationError({"to": no_such(unknown[0][:100])})
    for allowed, ids in (
        (Character.objects.open_to(member), {*audience.characters}),
        (Group.objects.visible_to(member), {*audience.groups}),
        (member.chronicle.games.all(), {audience.game, audience.coming} - {None}),
    ):
        if ids and allowed.filter(pk__in=ids).count() < len(ids):
            raise Http404
    return audience


def _send(member: Member, notice: Notice, shown: str | None = None) -> Notice:
    """From here on its recipients are fixed."""
    to = recipients(member, audience := Audience.model_validate(notice.audience))
    if not to:
        raise Conflict(_("This would reach nobody, so it was not sent. Check whom it goes to."))
    check_shown(shown, to.lines())
    notice.sent_at = timezone.now()
    notice.save()
    deliveries = [{"character_id": x.pk} for x in to.characters]
    deliveries += [{"member_id": x.pk} for x in to.members]
    bulk.insert(Delivery, ({"id": uuid4(), "notice_id": notice.pk, **x} for x in deliveries))
    members = [x.pk for x in to.members]
    inbox.tell(member, News.Kind.NOTICE, notice.pk, characters=to.characters, members=members)
    if audience.everyone:
        text = _("There is something new for everybody to read.")
        discord.announce(member, text, links.to(member, "notices"))
    return notice


def _write(member: Member, notice: Notice, to: Mapping[str, Any] | None, **fields: Any) -> Notice:
    for field, value in fields.items():
        setattr(notice, field, value)
    notice.text = required(notice.text, "text")
    if to is not None:
        notice.audience = read_audience(member, to).stored()
    notice.save()
    return notice


@service(Role.STORYTELLER)
def write_notice(
    member: Member,
    /,
    to: Mapping[str, Any],
    hold: bool = False,
    shown: str | None = None,
    **fields: Any,
) -> Notice:
    """With a truth or a source it is a rumour, unless `rumour` says otherwise."""
    fields.setdefault("rumour", bool(fields.get("truth") or fields.get("source")))
    notice = _write(member, Notice(chronicle_id=member.chronicle_id, by=member), to, **fields)
    return notice if hold else _send(member, notice, shown)


@service(Role.STORYTELLER)
def change_notice(
    member: Member, /, notice: Notice, to: Mapping[str, Any] | None = None, **fields: Any
) -> Notice:
    notice = reload_visible(Notice.objects.visible_to(member), notice)
    read = {x: fields.get(x, getattr(notice, x)) == getattr(notice, x) for x in ("text", "rumour")}
    read["to"] = to is None or to_jsonable_python(dict(to)) == notice.audience
    if notice.sent_at and not all(read.values()):
        raise Conflict(_("This has been sent, so only its truth and source can change."))
    return _write(member, notice, None if notice.sent_at else to, **fields)


@service(Role.STORYTELLER)
def release_notice(
    member: Member, notice: Notice, shown: str | None = None, text: str | None = None
) -> Notice:
    """`shown` is of its recipients, and `text` is its text as that was shown."""
    notice = reload_visible(Notice.objects.visible_to(member), notice)
    if notice.sent_at:
        raise Conflict(_("This has been sent already."))
    check_shown(text, [notice.text])
    return _send(member, notice, shown)


@service(Role.STORYTELLER)
def remove_notice(member: Member, notice: Notice) -> None:
    notice = reload_visible(Notice.objects.visible_to(member), notice)
    if notice.sent_at:
        log(member, _("took back a notice: “%(words)s”"), words=notice.text[:80])
    beliefs = Memory.objects.filter(about=notice.pk)
    beliefs.filter(believes="").delete()
    beliefs.update(about=None, at=notice.sent_at or notice.created_at)  # these stand by themselves
    inbox.withdraw(notice.pk, News.Kind.NOTICE)
    notice.delete()


@service(Role.PLAYER)
def mark_read(member: Member, notice: Notice) -> Notice:
    notice = reload_visible(Notice.objects.visible_to(member), notice)
    Delivery.objects.to(member).filter(notice=notice, read_at=None).update(read_at=timezone.now())
    News.objects.to(member).filter(about=notice.pk).mark_read()
    return notice


@service(Role.STORYTELLER)
def release_held(
    member: Member, characters: Iterable[Character | UUID] | None = None, shown: str | None = None
) -> tuple[int, int]:
    """How many answers went out, and how many notices. One that would reach nobody stays held."""
    answers, notices = held_for(member, characters)
    check_shown(shown, held_lines(member, answers, notices))
    sent = [_send(member, x) for x in notices if reaches_anybody(member, x)]
    return release_answers(member, characters), len(sent)
