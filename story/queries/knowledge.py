"""What a character knows, and for staff what is true. It is gathered afresh from its sources."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from characters.models import Character, Memory
from characters.queries.linked import with_names_of
from chronicles.models import Member
from conflicts.models import Activation, Aim, Effect
from disciplines.models import Comment, DowntimeAction
from story.models import Boon, Delivery, Notice

KINDS = {
    "rumour": gettext_lazy("A rumour"),
    "notice": gettext_lazy("A notice"),
    "answer": gettext_lazy("In downtime"),
    "power": gettext_lazy("A power"),
    "boon": gettext_lazy("A boon"),
    "memory": gettext_lazy("A memory"),
}


@dataclass(frozen=True)
class Known:
    kind: str
    at: datetime
    believes: str  # empty if she has forgotten it, or never knew
    asked: str = ""  # the action that an answer is to
    # The rest is for staff.
    id: UUID | None = None
    truth: str = ""
    source: str = ""
    original: str = ""  # what she knew before it was altered
    altered_by: str = ""
    altered: bool = False

    @property
    def kind_name(self) -> str:
        return str(KINDS[self.kind])

    def for_player(self) -> "Known":
        return Known(self.kind, self.at, self.believes, self.asked)


def _notice(who: Character, x: Notice) -> Known:
    kind = "rumour" if x.rumour else "notice"
    return Known(kind, x.sent_at or x.created_at, x.text, id=x.pk, truth=x.truth, source=x.source)


def _answer(who: Character, x: DowntimeAction) -> Known:
    notes = "\n".join(one.text for one in x.staff_notes)  # type: ignore[attr-defined]
    return Known("answer", x.decided_at or x.created_at, x.answer, x.text, x.pk, notes)


def _used(who: Character, power: str, user: Character | None, unseen: bool) -> tuple[str, str]:
    """What she knows of a power that was used on her, and the truth if that is more."""
    if not user:
        return power, ""
    text = _("%(user)s used %(power)s on %(name)s.")
    facts = {"power": power, "name": who}
    known = _("somebody") if unseen else who.name_on_sheet(user)
    believed, true = (str(capfirst(text % (facts | {"user": x}))) for x in (known, user))
    return believed, "" if believed == true else true


def _with_words(text: str, words: str) -> str:
    return f"{text} “{words}”" if words else text


def _effect(who: Character, x: Effect) -> Known:
    user = None if x.imposed else x.user
    used, true_use = _used(who, x.name, user, x.anonymous)
    believed = _with_words(used, x.words if x.words_told is None else x.words_told)
    truth = _with_words(true_use or used, x.words)
    altered = x.alters_memory
    return Known(
        "power" if x.revealed else "memory",
        x.began_at,
        believed if x.revealed else "",
        id=x.pk,
        truth="" if x.revealed and truth == believed else truth,
        altered=altered,
        altered_by=str(user or "") if altered else "",
    )


def _aim(who: Character, x: Aim) -> Known:
    use = x.activation
    believed, truth = _used(who, use.name, use.character, use.anonymous)
    if x.succeeded:
        believed = _with_words(believed, use.choices.get("words", ""))
    return Known("power", use.at or x.created_at, believed, id=x.pk, truth=truth)


def _boon(who: Character, x: Boon) -> Known:
    text = _("A %(level)s boon from %(debtor)s to %(creditor)s: %(status)s. %(reason)s")
    facts = {"level": x.level_name.lower(), "status": x.status_name.lower()}
    names = {
        side: one.name if one == who else who.name_on_sheet(one) for side, one in x.parties.items()
    }
    believed, true = (
        (text % (facts | some | {"reason": x.reason})).strip() for some in (names, x.parties)
    )
    return Known("boon", x.created_at, believed, id=x.pk, truth="" if believed == true else true)


def _sources(who: Character, staff: bool) -> Iterator[tuple[QuerySet[Any], Callable[..., Known]]]:
    """Each is newest first."""
    heard = Delivery.objects.filter(character=who).values("notice")
    yield Notice.objects.filter(pk__in=heard), _notice

    notes = Comment.objects.filter(staff_only=True) if staff else Comment.objects.none()
    answered = who.downtime_actions.filter(status=DowntimeAction.Status.ANSWERED)
    answered = answered.prefetch_related(Prefetch("comments", notes, "staff_notes"))
    yield answered.order_by("-decided_at", "id"), _answer

    effects = Effect.objects.filter(~Q(user=who) | Q(imposed=True), target=who)
    altered = Q(pk__in=who.memories.values("about"))
    rewritten = Q() if staff else altered
    told = Q(revealed=True) | Q(natures__icontains='"memory"') & rewritten
    yield with_names_of(effects.filter(told), "user"), _effect

    lasting = effects.filter(revealed=True, activation=OuterRef("activation"))
    aims = Aim.objects.filter(
        ~Exists(lasting) | altered,
        target=who,
        activation__openly=True,
        activation__status=Activation.Status.DONE,
    ).exclude(activation__character=who)
    yield with_names_of(aims, "activation__character").order_by("-activation__at", "id"), _aim

    # She goes on believing in a boon that has since passed to somebody else.
    hers = Boon.objects.of(who).filter(confirmed=True).values("pk")
    boons = Boon.objects.filter(Q(pk__in=hers) | altered)
    yield with_names_of(boons, "creditor", "debtor"), _boon


def _as_altered(known: Known, memory: Memory) -> Known:
    return replace(
        known,
        believes=memory.believes,
        asked=known.asked if memory.believes else "",
        original=known.believes,
        truth="\n".join(filter(None, (memory.truth, known.truth))),
        altered=bool(memory.about or memory.altered_by or memory.truth),
        altered_by=str(memory.altered_by or ""),
    )


def knowledge(member: Member, who: Character, most: int, only: UUID | None = None) -> list[Known]:
    """The newest `most`, for a member who may read her sheet."""
    staff = member.is_storyteller
    found = []
    memories = list(who.memories.select_related("altered_by"))
    altered = {x.about: x for x in memories if x.about}
    forgotten = [pk for pk, x in altered.items() if not (x.believes or staff)]
    wanted = [x for x in memories if x.believes and only in (None, x.pk)]
    originals = [x.about for x in wanted if x.about]
    replacing: set[UUID] = set()
    for records, describe in _sources(who, staff):
        if originals:
            replacing.update(records.filter(pk__in=originals).values_list("pk", flat=True))
        records = records.filter(pk=only) if only else records.exclude(pk__in=forgotten)
        for known in (describe(who, x) for x in records[:most]):
            found.append(_as_altered(known, altered[known.id]) if known.id in altered else known)
    # A belief stands by itself once its original is gone, as when a power is undone.
    planted = (x for x in wanted if x.about not in replacing)
    found += (_as_altered(Known("memory", x.at, "", id=x.pk), x) for x in planted)
    found = sorted(found, key=lambda known: known.at, reverse=True)[:most]
    return found if staff else [known.for_player() for known in found]


def memory_of(character: Character, about: UUID | None) -> Memory | None:
    """`about` is the id of something that she knows, which may itself be a memory."""
    return character.memories.filter(Q(about=about) | Q(pk=about)).first() if about else None
