from conflicts.queries.lineup import Side
from conflicts.services import (
    activations,
    attention,
    challenges,
    clashes,
    combat,
    conditions,
    effects,
    following,
    items,
    scenes,
)
from conflicts.services.trackers import set_trackers
from rulebook.play.clash import Basis
from tests.access.table import (
    MEMBERS,
    OWNER,
    OWNER_ACTS,
    OWNERS_ONLY,
    STAFF,
    STAFF_KNOW,
    STORYTELLERS_ONLY,
    delete,
    get,
    patch,
    post,
)

OTHER_ANSWERS = "in 404 ok 403 ok ok"  # the owner has asked the other player
OTHER_PLAYS = "in 404 ok 404 ok ok"


def _challenges(world, scene):
    staff = world.storyteller
    hero = world.hero
    rival = world.rival
    hidden = world.hidden
    card = {"text": OWNERS_ONLY, "staff_text": STORYTELLERS_ONLY, "gear": ["reach", "ballistic"]}
    pike = items.create_item(staff, hero, name="Pike", **card)
    boxed = items.create_item(staff, name=STORYTELLERS_ONLY)
    items.create_item(staff, hidden, name=STORYTELLERS_ONLY, gear=["deflecting"])
    blow = {"attack": "brawl", "throw": "loss"}
    missed = challenges.settle_challenge(staff, hero, rival, **blow)
    ambush = challenges.settle_challenge(staff, hidden, hero, **blow)
    lie = {"traits": ["manipulation"], "against": ["wits"], "throw": "tie"}
    fooled = challenges.settle_challenge(staff, hero, rival, **lie)
    proposed = challenges.propose_challenge(world.player, hero, rival, **blow)
    attack = {"character": hero, "target": rival, **blow}
    screen = {"character": hero, "scene": scene}
    return [
        get("challenges", MEMBERS),
        get("act", OWNER, attack="brawl", **screen),
        *(get("act", OWNER, test=x, **screen) for x in ("traits", "frenzy")),
        get("act", OWNER, attack="brawl", target=rival, **screen),
        get("act", OWNER, test="traits", target=rival, **screen),
        get("act", STAFF_KNOW, attack="brawl", target=hidden, **screen),
        get("challenge", MEMBERS, missed),
        get("challenge", MEMBERS, proposed),
        get("challenge", OWNER, ambush),
        get("challenge", OWNER, fooled),
        post("agree-challenge", OTHER_ANSWERS, proposed),
        post("drop-challenge", MEMBERS, proposed),
        get("stock", STAFF, scene),
        post("add-stock", STAFF, scene, stock="thug", number=2),
        get("items", MEMBERS),
        get("new-item", STAFF),
        post("new-item", STAFF, name="Key"),
        get("item", OWNER, pike),
        get("item", STAFF_KNOW, boxed),
        get("edit-item", STAFF, pike),
        post("hand-over-item", OWNER, pike, to_staff="yes"),
        post("wear-item", OWNER, pike, worn="no"),
        get("api:challenges-list", MEMBERS),
        post("api:challenges-list", STAFF, **attack),
        post("api:challenges-preview", STAFF, **attack),
        post("api:challenges-propose", OWNER, **attack),
        post("api:challenges-propose", STAFF_KNOW, **attack | {"target": hidden}),
        get("api:challenges-detail", MEMBERS, missed),
        get("api:challenges-detail", OWNER, ambush),
        get("api:challenges-detail", OWNER, fooled),
        post("api:challenges-agree", OTHER_ANSWERS, proposed),
        post("api:challenges-drop", MEMBERS, proposed),
        post("api:scenes-stock", STAFF, scene, stock="thug", number=2),
        get("api:items-list", MEMBERS),
        get("api:items-gear", MEMBERS),
        post("api:items-list", STAFF, name="Key", holder=hero),
        get("api:items-detail", OWNER, pike),
        get("api:items-detail", STAFF_KNOW, boxed),
        patch("api:items-detail", STAFF, pike, name="Halberd"),
        post("api:items-hand-over", OWNER, pike, to=rival),
        post("api:items-hand-over", STAFF_KNOW, pike, to=hidden),
        post("api:items-wear", OWNER, pike, worn=False),
    ]


def _wounds(world):
    hero = set_trackers(world.player, world.hero, {"damage": {"normal": 1}, "stains": 1})
    hero.trackers["tally"] = 1
    hero.save(update_fields=["trackers"])
    return [
        post("wound", OWNER, hero, kind="aggravated"),
        post("rouse", OWNER, hero),
        post("mend", OWNER, hero),
        post("remorse", STAFF, hero, remorse="failed"),
        post("api:characters-damage", OWNER, hero, amount=9, kind="normal"),
        post("api:characters-rouse", OWNER, hero),
        post("api:characters-mend", OWNER, hero, failed=True),
        post("api:characters-remorse", STAFF, hero, passed=True),
        post("dodge", "in 404 404 refused refused refused", hero),  # this ruleset has no Dodge
        post("api:characters-dodge", "in 404 404 400 400 400", hero),
        post("surge", OWNER, hero),
        post("api:characters-surge", OWNER, hero),
        post("throw-tally", OWNER, hero, throw="tie"),
        post("api:characters-tally", OWNER, hero, throw="loss"),
        get("feed", OWNER, hero),
        post("feed", OWNER, hero, amount=1, resonance="choleric"),
        post("api:characters-feed", OWNER, hero, amount=1),
        post("beat", "in 404 403 403 refused refused", hero),  # this chronicle has no Beats
        post("api:characters-beat", "in 404 403 403 400 400", hero),
    ]


def rows(world):
    staff = world.storyteller
    hero = world.hero
    rival = world.rival
    hidden = world.hidden
    scene = scenes.start_scene(staff, "Court", [hero, rival, hidden])
    aside = scenes.start_scene(staff, "Cellar", [hidden])
    combat.set_order(staff, scene, {hero: 5, rival: 3, hidden: 9})
    combat.advance(staff, scene)
    gaze = attention.record_attention(staff, scene, rival, hero, "gaze")
    attention.record_attention(staff, scene, hidden, hero, "conversation")
    claim = attention.record_attention(world.player, scene, hero, rival, "conversation")
    used = activations.use_power(staff, hero, "compel", [rival], scene=scene, words=OWNERS_ONLY)
    activations.use_power(staff, hero, "compel", [hidden], scene=scene)
    secret = activations.use_power(world.player, hero, "compel", [rival], scene=scene)
    openly = {"openly": True, "throw": "win"}
    asked = activations.use_power(world.player, hero, "compel", [rival], scene=scene, **openly)
    attack = scene.attention.get(kind="attack", on=rival)
    effect = used.effects.get()
    borne = effects.add_effect(staff, hero, user=hidden, name="Dread", revealed=True)
    seeing = effects.add_effect(staff, hero, user=hero, power="clairvoyance")
    following.follow_scene(world.player, seeing, aside.code)
    planted = effects.add_effect(staff, hero, power="forgetful-mind", words=STORYTELLERS_ONLY)
    prone = conditions.add_condition(hero.player, hero, "prone")
    sides = [Side(hero, "compel", aware=True), Side(hidden, basis=Basis(dots=2))]
    clash = clashes.call_clash(staff, sides, wait=True)
    deed = prone.began_by
    contestants = [{"character": x, "basis": {"dots": 2}} for x in (hero, rival)]
    order = [{"character": hero, "initiative": 4}]
    use = {"character": hero, "power": "compel"}
    eyes = {"character": hero, "on": rival, "kind": "gaze"}
    return [
        get("tonight", MEMBERS),
        get("night-log", STAFF),
        post("undo-deed", STAFF, deed),
        post("call-dawn", STAFF),
        get("end-night", STAFF),
        post("end-night", STAFF),
        get("join-scene", MEMBERS, code=aside.code),
        get("new-scene", STAFF),
        post("new-scene", STAFF, name="Garden"),
        get("scene", STAFF, scene),
        post("end-scene", STAFF, scene),
        post("add-mortal", STAFF, scene),
        get("scene-people", STAFF, scene),
        post("add-to-scene", STAFF, aside, character=hero),
        get("scene-person", STAFF, scene, hero),
        get("meet", MEMBERS, scene, rival),
        get("meet", STAFF_KNOW, scene, hidden),
        post("leave-scene", OWNER, scene, hero),
        post("record-attention", MEMBERS, scene, **eyes),
        post("record-attention", STAFF_KNOW, scene, **eyes | {"on": hidden}),
        get("combat", STAFF, scene),
        post("next-count", STAFF, scene, turn=1, count=5),
        post("previous-count", STAFF, scene, turn=1, count=5),
        post("end-combat", STAFF, scene),
        post("concede-attention", OTHER_ANSWERS, claim),
        post("reveal-attention", OWNER, attack),
        post("end-attention", MEMBERS, gaze),
        post("end-attention", "in 404 404 403 ok ok", attack),
        get("act", MEMBERS),
        get("act", MEMBERS, scene=scene),
        get("act", OWNER, character=hero),
        get("act", OWNER, **use),
        get("act", OWNER, scene=scene, **use),
        get("act", OWNER, scene=scene, target=rival, **use),
        get("act", STAFF_KNOW, scene=scene, target=hidden, **use),
        get("activation", OWNER, used),
        get("activation", MEMBERS, asked),
        post("allow-power", STAFF, secret),
        post("relent", OTHER_ANSWERS, asked),
        post("agree-power", OTHER_ANSWERS, asked),
        post("dispute-power", OTHER_ANSWERS, asked),
        post("drop-power", OWNER, secret),
        post("drop-power", OWNER_ACTS, asked),
        get("effects", STAFF),
        get("past-effects", STAFF),
        get("new-effect", STAFF),
        get("effect", OWNER, effect),
        get("effect", OWNER, borne),
        get("effect", STAFF_KNOW, planted),
        post("write-belief", STAFF, planted),
        post("api:effects-believe", STAFF, planted),
        get("follow-scene", OWNER, seeing),
        post("follow-scene", OWNER, seeing, code=scene.code),
        post("api:effects-follow", OWNER, seeing, code=scene.code),
        get("api:effects-followed", OWNER, seeing),
        post("end-effect", OWNER, effect),
        post("end-effect", "in 404 404 403 ok ok", borne),
        post("reveal-effect", OWNER, effect),
        get("sheet-panel", OWNER, hero),
        post("night-tracker", OWNER, hero, tracker="hunger", step=1),
        *_wounds(world),
        *_challenges(world, scene),
        post("add-condition", OWNER, hero, condition="asleep"),
        post("lift-condition", OWNER, prone),
        get("clashes", STAFF),
        get("new-clash", STAFF, who=hero),
        get("clash", OWNER, clash),
        post("settle-clash", STAFF, clash),
        post("change-side", OWNER, clash, character=hero, willpower="true"),
        post("change-side", STAFF_KNOW, clash, character=hidden, willpower="false"),
        post("dismiss-clash", STAFF, clash),
        get("api:clashes-list", MEMBERS),
        post("api:clashes-list", STAFF, contestants=contestants),
        post("api:clashes-preview", STAFF, contestants=contestants),
        get("api:clashes-detail", OWNER, clash),
        post("api:clashes-settle", STAFF, clash),
        post("api:clashes-side", OWNER, clash, character=hero, willpower=True),
        post("api:clashes-side", "in 404 404 403 ok ok", clash, character=hero, present=False),
        post("api:clashes-dismiss", STAFF, clash),
        get("api:scenes-list", MEMBERS),
        post("api:scenes-list", STAFF, name="Garden", characters=[hero]),
        get("api:scenes-detail", MEMBERS, scene),
        get("api:scenes-detail", STAFF_KNOW, aside),
        post("api:scenes-end", STAFF, scene),
        get("api:scenes-people", STAFF, scene),
        get("api:scenes-ratings", STAFF, scene),
        post("api:scenes-people", STAFF, aside, characters=[hero]),
        post("api:scenes-mortal", STAFF, scene),
        post("api:scenes-join", OWNER, code=aside.code, character=hero),
        post("api:scenes-leave", OTHER_PLAYS, scene, character=rival),
        get("api:scenes-combat", MEMBERS, scene),
        post("api:scenes-combat", STAFF, scene, order=order),
        post("api:scenes-join-combat", STAFF, scene, order=order),
        post("api:scenes-advance", STAFF, scene),
        post("api:scenes-go-back", STAFF, scene),
        post("api:scenes-end-combat", STAFF, scene),
        get("api:scene-attention-list", MEMBERS, scene),
        get("api:scene-attention-list", STAFF_KNOW, aside),
        post("api:scene-attention-list", MEMBERS, scene, **eyes),
        get("api:scene-attention-detail", OWNER, scene, attack),
        get("api:attention-list", MEMBERS),
        get("api:attention-detail", OWNER, attack),
        post("api:attention-concede", OTHER_ANSWERS, claim),
        post("api:attention-reveal", OWNER, attack),
        post("api:attention-end", MEMBERS, gaze),
        get("api:scene-activations-list", MEMBERS, scene),
        post("api:scene-activations-list", OWNER, scene, targets=[rival], **use),
        post("api:scene-activations-list", STAFF_KNOW, scene, targets=[hidden], **use),
        post("api:scene-activations-list", "in 404 404 403 ok ok", scene, succeeded=True, **use),
        get("api:scene-activations-detail", OWNER, scene, secret),
        get("api:activations-list", MEMBERS),
        post("api:activations-list", OWNER, targets=[rival], **use),
        get("api:activations-detail", OWNER, used),
        post("api:activations-allow", STAFF, secret),
        post("api:activations-relent", OTHER_ANSWERS, asked),
        post("api:activations-agree", OTHER_ANSWERS, asked),
        post("api:activations-dispute", OTHER_ANSWERS, asked),
        post("api:activations-drop", OWNER, secret),
        get("api:effects-list", MEMBERS),
        post("api:effects-list", STAFF, target=hero, name="Cursed"),
        get("api:effects-detail", OWNER, effect),
        get("api:effects-detail", OWNER, borne),
        post("api:effects-end", OWNER, effect),
        post("api:effects-reveal", OWNER, effect),
        get("api:usable-powers-list", OWNER, hero),
        get("api:conditions-list", OWNER, hero),
        post("api:conditions-list", OWNER, hero, condition="asleep"),
        get("api:conditions-detail", OWNER, hero, prone),
        delete("api:conditions-detail", OWNER, hero, prone),
        get("api:deeds-list", STAFF),
        get("api:deeds-detail", STAFF, deed),
        post("api:deeds-undo", STAFF, deed),
        post("api:night-dawn", STAFF),
        post("api:night-end", STAFF),
    ]
