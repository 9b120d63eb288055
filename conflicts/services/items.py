from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Max
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import reload_visible, required, service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Role
from conflicts.models import Handover, Item
from conflicts.queries.situation import scene_for
from conflicts.queries.wording import holder_lines
from conflicts.services.deeds import note, record
from rulebook.core.words import no_such

MAX_HELD = 50
MAX_GEAR = 6


def _check(member: Member, item: Item) -> None:
    rules = member.rules
    item.name = required(item.name, "name")
    item.gear = sorted({*item.gear})
    if unknown := [x for x in item.gear if x not in rules.gear]:
        raise ValidationError({"gear": no_such(unknown[0])})
    most = 1 if rules.ruleset.rolls_dice else MAX_GEAR  # whole weapons there, and qualities here
    if len(item.gear) > most:
        raise ValidationError({"gear": _("Choose %d at most.") % most})
    wielded = len(item.gear) > len(item.protection(rules))
    if wielded and not any(item.weapon(rules, attack) for attack in rules.tables.attacks):
        raise ValidationError({"gear": _("Those are qualities of different kinds of weapon.")})


def _holder(member: Member, character: Character | None) -> Character | None:
    if not character:
        return None
    character = reload_visible(Character.objects.visible_to(member), character)
    if not character.is_active:
        raise Conflict(_("%(name)s is not in play.") % {"name": character})
    return character


def _check_room(holder: Character | None) -> None:
    if holder and Item.objects.filter(holder=holder).count() >= MAX_HELD:
        raise Conflict(_("Nobody holds more than %d items.") % MAX_HELD)


def _others_ready(member: Member, item: Item) -> list[Item]:
    """The weapons of its holder's whose place it would take."""
    if not (item.holder and item.is_readied(member.rules)):
        return []
    worn = Item.objects.filter(holder=item.holder, worn=True).exclude(pk=item.pk)
    return [x for x in worn if x.is_readied(member.rules)]


@service(Role.STORYTELLER)
def create_item(member: Member, /, holder: Character | None = None, **fields: Any) -> Item:
    last = Item.objects.visible_to(member).aggregate(n=Max("number"))["n"]
    item = Item(chronicle_id=member.chronicle_id, number=(last or 0) + 1, **fields)
    item.holder = _holder(member, holder)
    _check_room(item.holder)
    _check(member, item)
    item.worn = bool(holder) and not _others_ready(member, item)
    item.save()
    return item


@service(Role.STORYTELLER)
def edit_item(member: Member, item: Item, /, **fields: Any) -> Item:
    item = reload_visible(Item.objects.visible_to(member), item)
    for name, value in fields.items():
        setattr(item, name, value)
    _check(member, item)
    item.save()
    return item


def _held(member: Member, item: Item) -> Item:
    item = reload_visible(Item.objects.visible_to(member).select_related("holder"), item)
    if not (member.is_storyteller or (item.holder and item.holder.is_active)):
        raise Conflict(_("Its holder is not in play. Ask a storyteller."))
    return item


@service(Role.PLAYER)
def hand_over(member: Member, item: Item, to: Character | None, shown: str | None = None) -> Item:
    """With nobody to take it, it goes to the storytellers."""
    item = _held(member, item)
    to = _holder(member, to)
    check_shown(shown, holder_lines(item))
    if (old := item.holder) != to:
        _check_room(to)
        names = {
            "item": item,
            "old": old or _("the storytellers"),
            "new": to or _("the storytellers"),
        }
        scene = scene_for(member, *filter(None, (old, to)))
        deed = record(member, _("%(item)s went from %(old)s to %(new)s") % names, scene)
        Handover.objects.create(
            chronicle_id=item.chronicle_id, deed=deed, item=item, giver=old, worn=item.worn
        )
        # An update, so that the old holder's screens hear of it too.
        Item.objects.filter(pk=item.pk).update(holder=to, worn=False)
        item.holder = to
        item.worn = False
    return item


def undo_handover(handover: Handover) -> None:
    _check_room(handover.giver)
    Item.objects.filter(pk=handover.item_id).update(holder=handover.giver, worn=handover.worn)


@service(Role.PLAYER)
def wear(member: Member, item: Item, worn: bool) -> Item:
    item = _held(member, item)
    if not item.holder:
        raise Conflict(_("Nobody holds that."))
    replaced = _others_ready(member, item) if worn else []
    Item.objects.filter(pk__in=[x.pk for x in replaced]).update(worn=False)
    if replaced or item.worn != worn:
        item.worn = worn
        item.save(update_fields=["worn"])
        text = _("%(name)s put on %(item)s") if worn else _("%(name)s took off %(item)s")
        if item.is_readied(member.rules):
            text = _("%(name)s readied %(item)s") if worn else _("%(name)s put away %(item)s")
        note(member, text % {"name": item.holder, "item": item}, scene_for(member, item.holder))
    return item
