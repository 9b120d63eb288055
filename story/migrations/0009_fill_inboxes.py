"""Gives what was unread, or lately decided, its row in the inbox. No mail or push is sent of it."""

from datetime import timedelta

from django.db import migrations
from django.db.models import F
from django.utils import timezone

LATELY = timedelta(days=14)  # for so long Home showed an answer or a decision


def _of_characters(apps, scope):
    """Each kind, with rows of: whose character, about what, and when."""
    since = timezone.now() - LATELY
    actions = apps.get_model("disciplines.DowntimeAction").objects.filter(**scope)
    requests = apps.get_model("disciplines.Request").objects.filter(**scope)
    drinks = apps.get_model("disciplines.Drink").objects.filter(**scope)
    boons = apps.get_model("story.Boon").objects.filter(**scope)
    helps = apps.get_model("disciplines.Help").objects.filter(
        status="asked", action__in=actions.filter(status__in=["pending", "held"])
    )
    answered = actions.filter(status="answered", decided_at__gte=since)
    decided = requests.filter(decided_at__gte=since).exclude(decided_by=F("character__player"))
    lessons = requests.filter(status="pending", teacher__isnull=False, consented_by=None)
    return {
        "answer": answered.values_list("character", "pk", "decided_at"),
        "decision": decided.values_list("character", "pk", "decided_at"),
        "question": actions.filter(unread_by="player").values_list("character", "pk", "created_at"),
        "drink": drinks.filter(status="pending", secret=False).values_list("donor", "pk", "created_at"),
        "lesson": lessons.values_list("teacher", "pk", "created_at"),
        "help": helps.values_list("character", "action", "created_at"),
        "boon": boons.filter(status="pending").values_list("debtor", "pk", "created_at"),
    }


def _notices(apps, scope):
    """One for a player, however many of her characters it reached."""
    notices = apps.get_model("story.Notice").objects.filter(**scope)
    unread = apps.get_model("story.Delivery").objects.filter(notice__in=notices, read_at=None)
    columns = ("notice", "character", "member", "character__player", "notice__sent_at")
    found = {}
    for notice, character, member, player, at in unread.values_list(*columns).order_by("created_at"):
        to = {"character_id": character, "member_id": member}
        found[notice, member or player or character] = {"about": notice, "created_at": at, **to}
    return found.values()


def _discarded(apps, scope):
    withdrawn = apps.get_model("characters.Character").objects.filter(status="withdrawn", **scope)
    entries = apps.get_model("characters.Entry").objects.filter(
        character__in=withdrawn.exclude(player=None), created_at__gte=timezone.now() - LATELY
    )
    last = {x.character_id: x for x in entries.select_related("character").order_by("number")}
    for entry in last.values():
        if entry.by_id != entry.character.player_id and "approved" not in entry.facts:
            yield {
                "character_id": entry.character_id,
                "about": entry.character_id,
                "text": entry.reason,
                "by_id": entry.by_id,
                "created_at": entry.created_at,
            }


def fill_inboxes(apps, schema_editor, **scope):
    News = apps.get_model("characters.News")
    rows = [
        News(kind=kind, character_id=character, about=about, created_at=at)
        for kind, found in _of_characters(apps, scope).items()
        for character, about, at in found
    ]
    rows += [News(kind="notice", **fields) for fields in _notices(apps, scope)]
    rows += [News(kind="sheet", **fields) for fields in _discarded(apps, scope)]
    News.objects.bulk_create(rows, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0009_news"),
        ("disciplines", "0006_drinks_at_games"),
        ("story", "0008_calendar_feeds"),
    ]
    operations = [migrations.RunPython(fill_inboxes, migrations.RunPython.noop)]
