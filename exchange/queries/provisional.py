"""Between an import and the opening of the books, characters are provisional."""

from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character, Status
from characters.models.character import CharacterQuerySet
from chronicles.models import Member
from exchange.models import Import


def provisional(member: Member) -> CharacterQuerySet:
    found = Character.objects.open_to(member).filter(provisional=True)
    return found.exclude(status=Status.WITHDRAWN)


def opening_summary(member: Member) -> list[str]:
    """What opening the books would settle: how many, and from which imports."""
    if not (count := provisional(member).count()):
        return []
    last = Import.objects.visible_to(member).filter(as_draft=False).first()
    lines = [_("Characters being checked: %(count)d") % {"count": count}]
    if last:
        at = timezone.localtime(last.created_at, member.chronicle.zone)
        lines.append(_("Last import: %(name)s, %(at)s") % {"name": last.name, "at": f"{at:%F %T}"})
    return lines
