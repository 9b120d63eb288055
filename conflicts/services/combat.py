from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db.models import Q, prefetch_related_objects
from django.utils import timezone
from django.utils.translation import gettext as _

from characters.models import Character
from chronicles.core.errors import Conflict
from chronicles.core.services import service
from chronicles.core.shown import check_shown
from chronicles.models import Member, Permission
from conflicts.models import Combat, Effect, Fighter, Scene
from conflicts.models.effects import OVERDUE, EndReason
from conflicts.queries import board
from conflicts.queries.sight import perceived_by, present_in
from conflicts.queries.states import fighters_in, initiative_modifier, states_of
from conflicts.services import chance, each_turn, ending
from conflicts.services.deeds import names, note, open_scene, record
from conflicts.services.scenes import add_extras, bring_into_scene, check_size, stop_combats
from rulebook.play import combat as rule
from rulebook.play.combat import Count
from rulebook.play.durations import Events

MAX_STOCK = 10
Order = Mapping[Character, int | None]  # None takes the initiative from the sheet


def _running(member: Member, scene: Scene, shown: str | None) -> Combat:
    if not (combat := scene.combat()):
        raise Conflict(_("There is no combat in this scene."))
    if shown is not None and (fight := board.fight(member, scene, present_in(member, scene))):
        check_shown(shown, fight.lines)
    return combat


def _afresh(fight: board.Fight) -> board.Fight:
    """In another turn, everybody acts on her Initiative."""
    return replace(fight, shifted={})


def _counts(combat: Combat, fight: board.Fight) -> tuple[set[int], set[int]]:
    """Those on which somebody in the scene acts: in this turn, and in any other."""
    here = set(combat.scene.presences.values_list("character", flat=True))
    fight = replace(fight, order=[(count, x) for count, x in fight.order if x.pk in here])
    unable = board.unable_to_act(fight.fighters)
    this_turn = fight.acting_counts(unable) or {combat.count}
    return this_turn, _afresh(fight).acting_counts(unable) or {combat.count}


def _move(combat: Combat, to: Count, fight: board.Fight) -> None:
    order = fight.this_turn if to.turn == combat.turn else fight.order
    counts = {x.pk: count for count, x in order}
    changed = [x for x in combat.fighters.all() if x.acts_on != counts[x.character_id]]
    for fighter in changed:
        fighter.acts_on = counts[fighter.character_id]
    Fighter.objects.bulk_update(changed, ["acts_on"])
    combat.turn = to.turn
    combat.count = to.count
    combat.save(update_fields=["turn", "count"])


@service(Permission.RUN_SCENES)
def set_order(member: Member, scene: Scene, order: Order, keep_others: bool = False) -> Combat:
    """Starts a combat or re-orders one, whose count stays. `keep_others` is for joining late."""
    check_size(len(order), "order")
    scene = open_scene(member, scene)
    cast = Character.objects.open_to(member).in_bulk([x.pk for x in order])
    if not order or len(cast) < len(order):
        raise ValidationError({"order": _("Choose who fights.")})
    bring_into_scene(member, scene, cast.values(), "order")
    combat = scene.combat()
    fighting = fighters_in(combat.pk) if combat else []
    everybody = {x.character_id: x.character for x in fighting} | cast
    states = states_of(member.rules, everybody.values())
    so_far = board.true_fight(member.rules, combat, fighting, states) if combat else None
    old = {x.pk: count for count, x in so_far.order} if so_far else {}
    here = set(scene.presences.values_list("character", flat=True))
    counts = {pk: count for pk, count in old.items() if keep_others or pk not in here}
    for character, count in order.items():
        if count is None:
            count = old.get(character.pk)
        if count is None:
            sheet = cast[character.pk].sheet
            count = rule.initiative(member.rules, sheet, states[character.pk], chance.source)
        counts[character.pk] = count

    listing = names(f"{cast[x.pk]} ({counts[x.pk]})" for x in order)
    text = _("Initiative: %(order)s") if combat else _("Combat began: %(order)s")
    deed = note(member, text % {"order": listing}, scene)
    owned = {"chronicle_id": member.chronicle_id}
    fight = combat or Combat.objects.create(**owned, began_by=deed, scene=scene, turn=1, count=0)
    fight.fighters.all().delete()
    fighters = Fighter.objects.bulk_create(
        Fighter(
            **owned,
            combat=fight,
            character=everybody[pk],
            initiative=count,
            modifiers=initiative_modifier(member.rules, everybody[pk], states[pk]),
            acts_on=so_far.shifted.get(pk, count) if so_far and count == old.get(pk) else count,
            place=place,
        )
        for place, (pk, count) in enumerate(counts.items())
    )
    whole = board.true_fight(member.rules, fight, fighters, states)
    if combat:
        _move(fight, fight.now, whole)
    else:
        _this_turn, any_turn = _counts(fight, whole)
        _move(fight, rule.first(any_turn), _afresh(whole))
    return fight


def _count_seen_by(member: Member, fight: board.Fight, character: Character) -> Count:
    """The count on her player's phone."""
    known = perceived_by(member, character, fight.fighters) if character.player_id else []
    if not known:
        return fight.now
    seen = replace(fight, order=[(count, x) for count, x in fight.order if x in known])
    return board.as_seen(seen, board.unable_to_act(known)).now


def _hide_early_ends(member: Member, combat: Combat, effects: Sequence[Effect]) -> None:
    """Each of these is past its count. It is overdue while a player's own count is not."""
    fight = effects and board.fight(member, combat.scene, present_in(member, combat.scene))
    for effect in effects:
        if not (fight and effect.ended_by and (last := effect.last_count)):
            continue
        if ending.is_superseded(effect, effect.ended_by):
            continue
        user, target = (_count_seen_by(member, fight, x) for x in (effect.user, effect.target))
        effect.end_unseen_by_user = not user.has_reached(last)
        effect.end_unseen_by_target = (
            effect.revealed or effect.conditions.exists()
        ) and not target.has_reached(last)
        if effect.end_unseen_by_user or effect.end_unseen_by_target:
            effect.ended_at = None
            effect.ended_how = ""
        else:
            effect.ended_at = effect.ended_at or timezone.now()
            effect.ended_how = EndReason.COUNT
        effect.save()


@service(Permission.RUN_SCENES)
def advance(member: Member, scene: Scene, shown: str | None = None) -> Combat:
    """Effects end as their count is reached or passed, before anybody acts on it."""
    combat = _running(member, scene := open_scene(member, scene), shown)
    before = combat.now
    fight = board.whole_fight(member.rules, combat)
    to = rule.after(before, *_counts(combat, fight))
    waiting = set(
        combat.fighters.filter(acts_on__lt=before.count).values_list("character", flat=True)
    )
    _move(combat, to, fight)
    each_turn.let_fall(member, combat, fight, waiting)
    running = list(combat.effects.running())
    overdue = [x for x in running if x.is_overdue]
    due = [x for x in running if not x.is_overdue and x.ended_by_events(Events(count=combat.now))]
    prefetch_related_objects([*overdue, *due], "user", "target")
    if due:
        facts = {"turn": combat.turn, "count": combat.count}
        text = _("Ended on count %(count)d of turn %(turn)d: ") % facts
        deed = note(member, text + names(f"{x} ({x.target})" for x in due), scene)
        ending.end(deed, due, EndReason.COUNT)
    _hide_early_ends(member, combat, [*overdue, *due])
    return combat


@service(Permission.RUN_SCENES)
def go_back(member: Member, scene: Scene, shown: str | None = None) -> Combat:
    """What had ended on the count that is left runs again."""
    combat = _running(member, open_scene(member, scene), shown)
    fight = board.whole_fight(member.rules, combat)
    this_turn, any_turn = _counts(combat, fight)
    if not (previous := rule.before(combat.now, this_turn)):
        raise Conflict(_("This is the first count of the combat."))
    if previous.turn < combat.turn:
        previous = Count(previous.turn, min(any_turn))
    each_turn.take_back(member, combat, previous)
    _move(combat, previous, fight)
    past = combat.effects.filter(Q(ended_how=EndReason.COUNT) | (OVERDUE & Q(ended_at=None)))
    ending.resume(past.all())
    _hide_early_ends(member, combat, list(past.filter(ends_turn__gte=combat.turn - 1)))
    return combat


@service(Permission.RUN_SCENES)
def end_combat(member: Member, scene: Scene, shown: str | None = None) -> None:
    _running(member, scene := open_scene(member, scene), shown)
    stop_combats(record(member, _("Combat ended"), scene), [scene])


@service(Permission.RUN_SCENES)
def add_stock(member: Member, scene: Scene, stock: str, number: int) -> list[Character]:
    """Several passers-by of one kind, who join the combat if there is one."""
    made = add_extras(member, open_scene(member, scene), stock, number)
    if scene.combat():
        set_order(member, scene, dict.fromkeys(made), keep_others=True)
    return made
