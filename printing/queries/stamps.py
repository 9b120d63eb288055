"""What a printed sheet's QR code holds, and whether that paper is still current."""

from dataclasses import dataclass

from django.db.models import Max
from django.utils.crypto import constant_time_compare, salted_hmac

from characters.models import Character, Entry
from chronicles.models import Member


def stamp(character: Character, number: int) -> str:
    """The journal's last number stands for dots and XP. Trackers and notes change all night."""
    facts = repr((character.pk, number, character.name, str(character.status)))
    return f"{number}-{salted_hmac('paper', facts, algorithm='sha256').hexdigest()[:10]}"


def last_numbers(characters: list[Character]) -> dict[object, int]:
    entries = Entry.objects.filter(character__in=characters).order_by()
    return dict(entries.values_list("character").annotate(Max("number")))


@dataclass(frozen=True)
class Check:
    current: bool
    since: list[Entry]  # newest first


def check(member: Member, character: Character, printed: str) -> Check:
    now = stamp(character, last_numbers([character]).get(character.pk, 0))
    number = printed.partition("-")[0][:9]
    entries = character.entries.visible_to(member).select_related("by__user").order_by("-number")
    since = entries.filter(number__gt=int(number))[:50] if number.isdecimal() else entries.none()
    return Check(constant_time_compare(now, printed), list(since))
