"""Checking in somebody from another club. No rule of creation applies, and no XP comes in."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.services.games import check_in
from characters.services.portraits import store_portrait
from characters.services.sheets import create_visitor
from chronicles.core.services import service
from chronicles.models import GameDate, Member, Permission
from exchange.queries.texts import staff_notes
from exchange.reading.builder import SheetBuilder
from exchange.reading.cells import items, listed_items, tidy
from exchange.reading.limits import Unreadable
from exchange.reading.values import Choices, Reading
from exchange.services import importing
from rulebook.character.sheet import ratings_for_pool
from rulebook.core.typed_traits import rated
from rulebook.core.words import fold


def _reading(member: Member) -> Reading:
    return Reading(member.rules, member.chronicle.zone, Choices(), visiting=True)


def read_file(member: Member, content: bytes, name: str = "") -> Reading:
    """`name` takes the place of the file's."""
    member.require(Permission.WORK_DOOR)
    reading = importing.read(content, _reading(member))
    if len(reading.characters) != 1:
        raise Unreadable(_("A visitor’s file must hold exactly one character."))
    reading.characters[0].name = tidy(name) or reading.characters[0].name
    return reading


def guesses(reading: Reading) -> list[str]:
    """The door has no preview, so each question gets its first answer, and that is said."""
    message = _("%(case)s Taken for tonight: %(taken)s.")
    return [
        message % {"case": x.text, "taken": next(iter(x.options.values()))}
        for x in reading.unanswered
    ]


def read_pools(
    member: Member,
    name: str,
    potency: int = 1,
    disciplines: str = "",
    powers: Sequence[str] = (),
    **pools: int,
) -> Reading:
    """`pools` are by category. `disciplines` is such as “Auspex 2, Heightened Senses”."""
    builder = SheetBuilder(reading := _reading(member), name, _("Name"))
    for category, pool in pools.items():
        for trait, dots in ratings_for_pool(member.rules, category, pool).items():
            builder.rate(trait, dots)
    builder.rate("potency", potency)
    for slug in powers:
        builder.power(slug)
    for item, given in map(rated, (x for part in items(disciplines) for x in listed_items(part))):
        if given is None and not reading.words.slug("discipline", item):
            builder.power(item)
        else:
            builder.trait("discipline", item, given or 1)
    builder.finish()
    return reading


def _check_name(member: Member, name: str) -> None:
    namesakes = Character.objects.visible_to(member).filter(folded_name=fold(name))
    if namesakes.filter(visitor=True).exclude(status__in=(Status.DEAD, Status.WITHDRAWN)).exists():
        message = _(
            "A visitor called %(name)s has been here already. Find her at the door, or give "
            "another name, or say that this is somebody else."
        )
    elif namesakes.active().exists():
        message = _(
            "A character here is called %(name)s already. Give another name, or say that this is "
            "somebody else."
        )
    else:
        return
    raise ValidationError({"namesake": message % {"name": name}})


@service(Permission.WORK_DOOR)
def admit_visitor(
    member: Member, game: GameDate, reading: Reading, namesake: bool = False
) -> Character:
    """A `namesake` may have the name of a character who is here."""
    read = reading.characters[0]
    if not namesake:
        _check_name(member, read.name)
    secrets = [*read.secrets, *(x.text for x in read.boons), *(x.text for x in read.bonds)]
    notes = staff_notes(reading, read.name, read.notes.get("storyteller_notes", ""), secrets)
    fields = {x: getattr(read, x) for x in ("name", "names", "details", "trackers", "signs")}
    fields |= read.story | read.notes | {"storyteller_notes": notes}
    visitor = create_visitor(member, read.sheet, **fields)
    if read.portrait:
        store_portrait(visitor, reading.pictures[read.portrait])
    check_in(member, game, visitor)
    return visitor
