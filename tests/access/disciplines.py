from characters.services.sheets import edit_character
from disciplines.queries.steps import STEPS
from disciplines.services import actions, drafts, drinks, lessons
from disciplines.services.corrections import review_finding
from rulebook.learning.prices import Purchase
from tests.access.table import (
    ADMIN,
    MEMBERS,
    OWNER,
    OWNER_ACTS,
    OWNER_ALONE,
    OWNERS_ONLY,
    STAFF,
    STORYTELLERS_ONLY,
    get,
    patch,
    post,
)
from tests.disciplines.downtime import approve, buy, drink, learn, open_period, scheme

TEACHER = "in 404 ok 403 ok ok"  # or donor: the other player's character
KNOWN_THEN_STAFF = "in 404 404 403 ok ok"


def _learning(world):
    hero = world.hero
    rival = world.rival
    drink(world, hero, world.hidden, "celerity")
    bought = approve(world, learn(hero, "celerity", "cats-grace"))
    pending = buy(hero, "merit:secret", name=OWNERS_ONLY)
    drink(world, hero, rival, "oblivion")
    lesson = learn(hero, "oblivion", "oblivions-sight", teacher=rival)
    taught = {"teacher": rival, "by": world.storyteller, "override": "For the tests"}
    agreed = learn(hero, "blood-sorcery", "corrosive-vitae", **taught)
    lessons.consent_to_teach(world.storyteller, agreed, STORYTELLERS_ONLY)
    asked = drinks.log_drink(world.player, hero, rival, "oblivion")
    stolen = drinks.log_drink(world.player, hero, rival, secret=True)
    drink(world, world.hidden, hero)
    dot = {"discipline": "dominate", "power": "mesmerize", "resonance": "phlegmatic"}
    return [
        get("learn", OWNER, hero, discipline="blood-sorcery"),
        post("learn", OWNER, hero, trait="discipline:dominate", **dot),
        get("spend", OWNER, hero, kind="merit"),
        get("spend", OWNER, hero, kind="background"),
        get("plan", OWNER, hero, power="merit:zeroed"),
        get("plan", OWNER, hero, power="unliving-hive"),
        get("character-downtime", OWNER, hero),
        get("character-downtime", "in 404 ok 404 ok ok", rival),
        get("drink", OWNER, hero),
        get("home", MEMBERS),
        *(get("downtime", MEMBERS, tab=tab) for tab in ("requests", "drinks", "actions", "drafts")),
        post("approve-many", STAFF, requests=buy(hero, "skill:brawl")),
        get("request", OWNER, bought),
        get("request", OWNER, lesson),
        get("evidence", OWNER, bought.entry),
        post("decide-request", KNOWN_THEN_STAFF, pending, do="approve"),
        post("decide-request", KNOWN_THEN_STAFF, pending, do="reject", reason="No"),
        post("decide-request", KNOWN_THEN_STAFF, bought, do="undo", reason="No"),
        post("decide-request", OWNER_ACTS, lesson, do="withdraw"),
        post("decide-request", TEACHER, lesson, do="consent"),
        post("decide-request", TEACHER, agreed, do="withdraw-consent"),
        post("decide-drink", TEACHER, asked, do="confirm"),
        post("decide-drink", KNOWN_THEN_STAFF, stolen, do="confirm"),
        get("api:drinks-list", MEMBERS),
        post("api:drinks-list", OWNER_ACTS, drinker=hero, donor=rival),
        get("api:drinks-detail", MEMBERS, asked),
        get("api:drinks-detail", OWNER, stolen),
        post("api:drinks-confirm", TEACHER, asked),
        post("api:drinks-decline", TEACHER, asked),
        post("api:drinks-withdraw", OWNER_ACTS, asked),
        get("api:learning-list", MEMBERS),
        post("api:learning-list", OWNER_ACTS, character=hero, **dot),
        post("api:learning-approve-many", STAFF, requests=[pending]),
        get("api:learning-detail", OWNER, pending),
        get("api:learning-detail", MEMBERS, lesson),
        post("api:learning-approve", STAFF, pending),
        post("api:learning-reject", STAFF, pending),
        post("api:learning-undo", STAFF, bought),
        post("api:learning-withdraw", OWNER, pending),
        post("api:learning-consent", TEACHER, lesson),
        post("api:learning-decline", TEACHER, lesson),
        post("api:learning-withdraw-consent", TEACHER, agreed),
        get("api:learning-obstacles", STAFF, lesson),
        get("api:offers-list", OWNER, character=hero, kind="merit"),
        get("api:plan", OWNER, character=hero, power="awe"),
    ]


def _downtime(world, period):
    hero = world.hero
    held = actions.answer_action(
        world.storyteller, scheme(hero, OWNERS_ONLY), STORYTELLERS_ONLY, hold=True
    )
    waiting = scheme(hero)
    draft = actions.save_action(world.player, hero, OWNERS_ONLY)
    times = {"opens_at": "2030-01-01T00:00", "closes_at": "2030-02-01T00:00"}
    return [
        get("write-action", OWNER, hero),
        post("withdraw-action", OWNER, held),
        get("answer-action", STAFF, waiting),
        post("release-answers", STAFF),
        get("periods", STAFF),
        get("period", STAFF, period),
        post("end-allowance", STAFF, period, character=hero),
        get("api:periods-list", MEMBERS),
        post("api:periods-list", STAFF, name="Spring", **times),
        get("api:periods-detail", MEMBERS, period),
        patch("api:periods-detail", STAFF, period, actions=4),
        get("api:periods-allowances", MEMBERS, period),
        post("api:periods-allowances", STAFF, period, character=hero, extra_actions=1),
        get("api:periods-unsubmitted", STAFF, period),
        get("api:budgets-list", OWNER, character=hero),
        get("api:actions-list", MEMBERS),
        post("api:actions-list", OWNER, character=hero, text="I wait."),
        post("api:actions-release", STAFF),
        get("api:actions-detail", OWNER, held),
        get("api:actions-detail", OWNER_ALONE, draft),
        patch("api:actions-detail", OWNER_ALONE, draft, text="I wait."),
        post("api:actions-submit", OWNER_ALONE, draft),
        post("api:actions-answer", STAFF, waiting, answer="It works."),
        post("api:actions-withdraw", OWNER, held),
    ]


def _drafts(world):
    draft = drafts.start_draft(world.player, OWNERS_ONLY, "brujah")
    drafts.spend_starting_xp(world.player, draft, Purchase("skill:brawl"))
    sent = drafts.submit_draft(world.player, drafts.start_draft(world.player, OWNERS_ONLY))
    drafts.revise_draft(world.player, draft, {"predator_type:siren": 1})
    older = world.vampire("Older", "brujah", world.player, xp=10)
    rewrite = drafts.submit_draft(world.player, drafts.allow_rewrite(world.storyteller, older))
    return [
        *(get("draft-dots", OWNER, draft, step=step) for step in list(STEPS)[1:]),
        post("rewrite", STAFF, world.rival),
        post("api:characters-rewrite", STAFF, world.rival),
        get("draft", OWNER, rewrite),
        get("api:drafts-detail", OWNER, rewrite),
        post("api:drafts-approve", STAFF, rewrite, override="As it is"),
        get("new-draft", MEMBERS),
        get("draft", OWNER, draft),
        get("draft-dots", OWNER, draft),
        get("learn", OWNER, draft, discipline="potence"),
        post("decide-draft", OWNER, draft, do="submit"),
        post("decide-draft", KNOWN_THEN_STAFF, sent, do="approve", override="As it is"),
        get("api:drafts-list", MEMBERS),
        post("api:drafts-list", MEMBERS, name="Anna"),
        get("api:drafts-detail", OWNER, draft),
        post("api:drafts-fill", OWNER, draft, step="attributes"),
        post("api:drafts-clear", OWNER, draft),
        post("api:drafts-spend", OWNER, draft, trait="skill:melee"),
        post("api:drafts-unspend", OWNER, draft, trait="skill:brawl", rating=1),
        post("api:drafts-submit", OWNER, draft),
        post("api:drafts-return", OWNER, sent, reason="Pick a clan"),
        post("api:drafts-discard", OWNER, draft),
        post("api:drafts-approve", STAFF, sent, override="As it is"),
    ]


def _audit(world):
    for humanity in (6, 5):
        edit_character(world.storyteller, world.rival, {"humanity": humanity}, reason="Frenzy")
    review = review_finding(world.admin, world.rival, "override:2", STORYTELLERS_ONLY)
    return [
        get("audit", ADMIN, show="all"),
        get("audit", ADMIN, csv=1),
        get("balances", ADMIN),
        post("review", ADMIN, world.rival, key="override:3", note="Fair"),
        get("api:audit", ADMIN),
        get("api:reviews-list", ADMIN),
        post("api:reviews-list", ADMIN, character=world.rival, finding="override:3", note="Fair"),
        get("api:reviews-detail", ADMIN, review),
    ]


def rows(world):
    period = open_period(world, actions=9)
    return [*_learning(world), *_downtime(world, period), *_drafts(world), *_audit(world)]
