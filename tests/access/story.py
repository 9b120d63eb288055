from datetime import date

from characters.services import games
from characters.services.sheets import edit_character
from conflicts.services.effects import add_effect
from conflicts.services.items import create_item
from disciplines.services import actions, casework
from story.services import boons, groups, memories, notices, plots
from tests.access.table import (
    ADMIN,
    MEMBERS,
    OWNER,
    OWNERS_ONLY,
    STAFF,
    STAFF_KNOW,
    STORYTELLERS_ONLY,
    delete,
    get,
    patch,
    post,
)
from tests.disciplines.downtime import open_period

HELPER = "in 404 ok 404 ok ok"  # the other player's character is asked
WEBHOOK = "https://discord.com/api/webhooks/1/a"


def rows(world):
    staff = world.storyteller
    hero = world.hero
    rival = world.rival
    hidden = world.hidden
    open_period(world, actions=9)
    edit_character(staff, hero, {"background:resources": 2}, reason="Inherited")

    def act(by, text, **plan):
        return actions.submit_action(by, actions.save_action(by, hero, text, **plan))

    plan = {"target": rival, "subject": OWNERS_ONLY, "backgrounds": {"resources": 1}}
    asked = act(world.player, "I look for Holt", kind="Investigate", helpers=[rival.pk], **plan)
    held = act(
        staff, f"{OWNERS_ONLY} Holt", target=hidden, helpers=[hidden.pk], subject=OWNERS_ONLY
    )
    answered = actions.answer_action(staff, act(world.player, OWNERS_ONLY), f"Holt {OWNERS_ONLY}")
    actions.answer_action(staff, held, f"Holt {STORYTELLERS_ONLY}", hold=True)
    for action in (asked, answered):
        casework.comment(staff, action, f"Whom do you send to Holt? {OWNERS_ONLY}")
        casework.comment(staff, action, f"Holt {STORYTELLERS_ONLY}", staff_only=True)
    help = asked.helpers.get()

    secrets = {"truth": f"Holt {STORYTELLERS_ONLY}", "source": STORYTELLERS_ONLY}
    to_all = notices.write_notice(staff, {"everyone": True}, text="Holt is in town", **secrets)
    to = {"characters": [hero.pk, hidden.pk]}
    to_her = notices.write_notice(staff, to, text=f"Holt {OWNERS_ONLY}", **secrets)
    unsent = notices.write_notice(staff, to, hold=True, text=f"Holt {STORYTELLERS_ONLY}")
    game = games.schedule_game(staff, "Court", date(2020, 1, 1))
    group = groups.create_group(staff, name="The Choir", members=[hidden.pk])
    links = {"characters": [hero.pk], "groups": [group.pk], "actions": [asked.pk]}
    links |= {
        "notices": [to_her.pk],
        "games": [game.pk],
        "items": [create_item(staff, None, name="Key").pk],
    }
    plot = plots.create_plot(staff, name=STORYTELLERS_ONLY, text="Holt", **links)
    note = plots.add_note(staff, plot, f"Holt {STORYTELLERS_ONLY}")
    add_effect(staff, hero, user=hidden, name="Awed", revealed=True)
    boons.record_boon(staff, hidden, hero, "minor")
    altered = {"believes": OWNERS_ONLY, "truth": STORYTELLERS_ONLY, "altered_by": hidden}
    memories.alter_memory(staff, hero, answered.pk, **altered)
    planted = memories.alter_memory(staff, hero, **altered)
    return [
        get("home", MEMBERS),
        get("write-action", OWNER, hero),
        get("character-downtime", OWNER, hero),
        get("character-downtime", HELPER, rival),
        *(get("action", OWNER, x) for x in (asked, held, answered)),
        post("action", OWNER, asked, text="My ghoul"),
        post("action", "in 404 404 403 ok ok", asked, text="A note", staff_only="on"),
        post("read-action", OWNER, asked),
        post("help", HELPER, help, do="agree"),
        *(get("answer-action", STAFF, x) for x in (asked, held, answered)),
        post("assign-action", STAFF, asked, to=staff),
        get("downtime", MEMBERS, tab="actions", whose="mine"),
        get("release-answers", STAFF),
        get("notices", MEMBERS),
        get("notice", MEMBERS, to_all),
        get("notice", OWNER, to_her),
        get("notice", STAFF_KNOW, unsent),
        post("notice", STAFF, to_all, truth="No"),
        get("write-notice", STAFF),
        post("write-notice", STAFF, text="Hear ye", rule="has", has="Dominate 1"),
        get("audience", STAFF, rule="everyone"),
        get("edit-notice", STAFF, unsent),
        post("release-notice", STAFF, unsent),
        post("remove-notice", STAFF, to_all),
        post("read-notice", "in 404 refused ok ok ok", to_her),
        post("read-notice", "in 404 refused refused ok ok", unsent),
        get("print", STAFF, document="rumours"),
        get("plots", STAFF),
        get("plot", STAFF, plot),
        post("plot", STAFF, plot, text="It thickens"),
        get("new-plot", STAFF),
        get("edit-plot", STAFF, plot),
        post("link-plot", STAFF, plot=plot, kind="actions", id=held),
        post("remove-plot-note", STAFF, note),
        post("remove-plot", STAFF, plot),
        get("knows", OWNER, hero),
        get("new-memory", STAFF, hero),
        get("alter-memory", STAFF, hero, answered),
        post("alter-memory", STAFF, hero, to_her, forget=""),
        post("restore-memory", STAFF, hero, planted),
        *(
            get(x, MEMBERS, q=q)
            for x in ("search", "api:search-list")
            for q in ("holt", "qq", "zz")
        ),
        post("webhook", ADMIN, url=WEBHOOK),
        get("api:discord", ADMIN),
        patch("api:discord", ADMIN, url=WEBHOOK),
        get("api:actions-list", MEMBERS),
        get("api:actions-comments", OWNER, asked),
        post("api:actions-comments", OWNER, asked, text="My ghoul"),
        post("api:actions-read", OWNER, asked),
        post("api:actions-correct", STAFF, answered, answer="Holt has gone"),
        post("api:actions-assign", STAFF, asked, to=staff),
        get("api:help-list", MEMBERS),
        post("api:help-agree", HELPER, help),
        post("api:help-decline", HELPER, help),
        get("api:notices-list", MEMBERS),
        post("api:notices-list", STAFF, text="Hear ye", to={"everyone": True}),
        post("api:notices-preview", STAFF, to={"having": {"discipline:dominate": 1}}),
        get("api:notices-detail", OWNER, to_her),
        get("api:notices-detail", STAFF_KNOW, unsent),
        patch("api:notices-detail", STAFF, unsent, text="Hear ye"),
        delete("api:notices-detail", STAFF, unsent),
        post("api:notices-release", STAFF, unsent),
        post("api:notices-read", OWNER, to_her),
        get("api:notices-recipients", STAFF, to_her),
        get("api:plots-list", STAFF),
        post("api:plots-list", STAFF, name="A plot", characters=[hero]),
        get("api:plots-detail", STAFF, plot),
        patch("api:plots-detail", STAFF, plot, state="resolved"),
        delete("api:plots-detail", STAFF, plot),
        get("api:plots-notes", STAFF, plot),
        post("api:plots-notes", STAFF, plot, text="It thickens"),
        get("api:plots-untouched", STAFF),
        get("api:characters-knowledge", OWNER, hero),
        post("api:characters-alter-memory", STAFF, hero, about=to_her, believes="All is well"),
        post("api:characters-restore-memory", STAFF, hero, about=planted),
    ]
