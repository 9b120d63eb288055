"""Tonight as one player knows it. Every secret is gone before a template sees any of this."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import product
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Model, Q, prefetch_related_objects
from django.utils import timezone

from characters.models import Character
from chronicles.models import Member
from chronicles.models.watched import public_key
from conflicts.models import Activation, Challenge, Clash, Effect, Item, Scene
from conflicts.queries import board, headlines, parties, perception, sight, ticks, waiting
from conflicts.queries.loading import load_states, snapshot_of_scenes
from conflicts.queries.options import options_of
from conflicts.queries.panels import PanelData
from conflicts.queries.recent import recent_acts
from conflicts.queries.reports import ActivationReport, ChallengeReport
from conflicts.queries.snapshot import Snapshot
from conflicts.queries.states import attacks_faced, state_in
from rulebook.play.pools import Pool
from rulebook.rulesets.rules import Rules

RECENT = 3
SETTLED = (Activation.Status.DONE, Activation.Status.DECLINED)
VERDICT_SHOWN = timedelta(minutes=10)


@dataclass(frozen=True)
class KnownEffect:
    effect: Effect
    user: Character | None
    target: Character | None
    is_own: bool  # the member's to end or reveal
    on_self: bool


def known_effect(member: Member, effect: Effect) -> KnownEffect:
    user = sight.known_user(member, effect)
    target = sight.known(member, effect.target)
    own = effect.answers_to(member)
    return KnownEffect(
        sight.with_known_end(member, effect), user, target, own, effect.user_id == effect.target_id
    )


class OwnSide(NamedTuple):
    person: board.Person
    pools: list[tuple[str, Pool]]
    items: list[Item]


def _own_side(
    snapshot: Snapshot, rules: Rules, person: board.Person, turns: Mapping[UUID, int]
) -> OwnSide:
    """`turns` are as she sees them: Defence that came back early would betray a hidden fighter."""
    character = person.character
    held = snapshot.items_of(character)
    faced = attacks_faced(snapshot, character, known=True, turns=turns)
    state = replace(person.state, attacks_faced=faced)
    pools = parties.common_pools(rules, parties.party(character, state), held)
    return OwnSide(person, pools, held)


def _place(snapshot: Snapshot, member: Member, scene: Scene) -> dict[str, Any]:
    here = perception.present(snapshot, member, scene.pk)
    return {
        "scene": scene,
        "own": [x for x in here if x.is_played_by(member)],
        "others": [x for x in here if not x.is_played_by(member)],
        "fight": board.fight_in(snapshot, member, scene.pk),
    }


def surroundings(snapshot: Snapshot, member: Member, scenes: Iterable[Scene]) -> PanelData:
    """Her characters, and who and what is around them."""
    own = perception.played_by(snapshot, member)
    active = {pk: x for pk, x in snapshot.characters.items() if pk in own and x.is_active}
    # One who is out of play keeps her place, but no longer sees what goes on there.
    seen = [x for x in scenes if not snapshot.present[x.pk].isdisjoint(active)]
    people = board.people_in(snapshot, member, active.values()).values()
    effects = perception.effects(snapshot, member)
    attention = perception.attention(snapshot, member)
    links = board.links(attention)
    pierced = perception.seen_through(snapshot, member, [x.pk for x in seen])
    fights_left = [
        (active[pk], order)
        for scene_id, order in snapshot.orders.items()
        for pk in order.counts
        if pk in active and pk not in snapshot.present.get(scene_id, ())
    ]
    places = [_place(snapshot, member, x) for x in seen]
    turns = {x["fight"].combat_id: x["fight"].now.turn for x in places if x["fight"]}
    context = {
        "people": [_own_side(snapshot, member.rules, x, turns) for x in people],
        "dodgers": [x for x in people if x.may_dodge],
        "scenes": places,
        "fights_left": fights_left,
        "effects": [known_effect(member, effect) for effect in effects],
        "pierced": [(x.name, sight.known(member, x.target)) for x in pierced],
        "claims": [x for x in links if x.attention.asked_of_id in own],
        "links": [
            (x, x.attention.may_be_ended_by(member))
            for x in links
            if x.attention.asked_of_id not in own
        ],
    }
    noticed = [*snapshot.present, *snapshot.characters]
    noticed += [pk for pk, order in snapshot.orders.items() if not own.isdisjoint(order.counts)]
    watches = [member.pk, *own, *map(public_key, noticed)]
    watches += [x.target_id for x in perception.pierced(snapshot, own)]
    return PanelData(context, snapshot.until, watches)


def _defensible(
    snapshot: Snapshot, member: Member, requests: Iterable[Activation], proposals: list[Challenge]
) -> set[UUID]:
    """Those against her for which she has something to tick."""
    rules = member.rules
    at_her = [x for x in proposals if x.target and x.target.is_played_by(member)]
    found = {x.pk for x in at_her if parties.defenders_ticks(snapshot, rules, x)}
    for use in requests:
        if target := ticks.sole_target(member, use.aims.all()):
            known = state_in(snapshot, rules, target, known=True)
            if ticks.against_a_power(rules, use, target, known):
                found.add(use.pk)
    return found


def _link_characters(snapshot: Snapshot, records: Sequence[Model], *links: str) -> None:
    """Most are in the snapshot. The others are read."""
    for record, link in product(records, links):
        if character := snapshot.characters.get(getattr(record, f"{link}_id")):
            setattr(record, link, character)
    prefetch_related_objects(records, *links)


def _dealings(snapshot: Snapshot, member: Member) -> PanelData:
    """Her requests, challenges and clashes. No other phone shows them, so no snapshot has them."""
    since = timezone.now() - VERDICT_SHOWN
    shown = Q(status=Clash.Status.DECIDED, ended_at__gt=since) | Q(status=Clash.Status.WAITING)
    clashes = list(waiting.with_sides(member, Clash.objects.visible_to(member).filter(shown)))
    known_uses = Activation.objects.visible_to(member)
    requests = list(known_uses.pending())
    recent = list(known_uses.filter(status__in=SETTLED)[:RECENT])
    known_challenges = Challenge.objects.visible_to(member)
    proposals = list(known_challenges.pending())
    challenges = list(known_challenges.filter(status__in=SETTLED)[:RECENT])
    uses = requests + recent
    faced = proposals + challenges
    # Joins would cost more to build, four times over, than these few rows take to read.
    prefetch_related_objects(uses, "aims")
    prefetch_related_objects(faced, "scene")
    _link_characters(snapshot, uses, "character")
    _link_characters(snapshot, [aim for use in uses for aim in use.aims.all()], "target")
    _link_characters(snapshot, faced, "character", "target")

    lately = [headlines.of_power(ActivationReport(member, x)) for x in recent]
    lately += [headlines.of_challenge(ChallengeReport(member, x)) for x in challenges]
    lately.sort(key=lambda x: x.at, reverse=True)
    news = [x for x in lately if x.at > since and x.went_well is not None][:1]
    context = {
        "clashes": clashes,
        "requests": [ActivationReport(member, x) for x in requests],
        "proposals": proposals,
        "defensible": _defensible(snapshot, member, requests, proposals),
        "news": news,
        "lately": [x for x in lately if x not in news],
    }
    verdicts = [x.ended_at for x in clashes] + [x.at for x in news]
    noticed = [x.scene_id for x in requests] + [x.scene_id for x in proposals]
    for use in uses:
        noticed += [use.character_id, *(aim.target_id for aim in use.aims.all())]
    for challenge in faced:
        noticed += [challenge.character_id, challenge.target_id]
    watches = [*(x.pk for x in (*clashes, *uses, *faced)), *map(public_key, noticed)]
    until = min((at + VERDICT_SHOWN for at in verdicts if at), default=None)
    return PanelData(context, until, watches)


def phone(member: Member) -> PanelData:
    own = list(member.characters.values_list("pk", flat=True))
    member.character_ids = own
    scenes = list(Scene.objects.open().filter(presences__character__in=own).distinct())
    snapshot = snapshot_of_scenes(member.chronicle_id, [x.pk for x in scenes], own)
    around = surroundings(snapshot, member, scenes)
    dealings = _dealings(snapshot, member)
    acting = [x.person.character for x in around.context["people"]]
    recent = recent_acts(acting)
    actors = [(x, options_of(snapshot, member, x, recent)) for x in acting]
    return PanelData(
        around.context | dealings.context | {"actors": actors},
        min(filter(None, (around.until, dealings.until)), default=None),
        [*(around.watches or ()), *(dealings.watches or ())],
    )


def state_panel(member: Member, character: Character) -> PanelData:
    """The part of a sheet that changes in play."""
    standing = load_states([character.pk])
    prefetch_related_objects(standing.effects, "user", "target")
    named = {who.pk: who for x in standing.effects for who in (x.user, x.target)}
    known = perception.effects(replace(standing, characters=named), member)
    effects = [x for x in known if x.target_id == character.pk or x.out_of_body]
    person = board.people_from(standing, member, [character], effects)[character.pk]
    context = {"person": person, "effects": [known_effect(member, effect) for effect in effects]}
    watches = [character.pk, *(x.pk for x in effects), *(public_key(x.user_id) for x in effects)]
    return PanelData(context, standing.until, watches)
