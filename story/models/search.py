"""A copy of each record's text, under the database's own text index. It can be made again."""

from django.db import connection, models
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Chronicle

TABLE = "story_searchtext"
_ADD = "INSERT INTO story_words(rowid, words) VALUES (new.id, new.words);"
_DROP = "INSERT INTO story_words(story_words, rowid, words) VALUES ('delete', old.id, old.words);"
# The words come folded and parted by spaces, so neither database applies a parser of its own.
INDEX = {
    "sqlite": [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS story_words USING fts5(words, content={TABLE}, "
        "content_rowid=id, tokenize=ascii, detail=none, columnsize=0, prefix='1 2 3')",
        *(
            f"CREATE TRIGGER IF NOT EXISTS words_{verb} AFTER {verb} ON {TABLE} BEGIN {body} END"
            for verb, body in (("insert", _ADD), ("delete", _DROP), ("update", _DROP + _ADD))
        ),
    ],
    "postgresql": [
        f"ALTER TABLE {TABLE} ADD COLUMN IF NOT EXISTS vector tsvector "
        "GENERATED ALWAYS AS (array_to_tsvector(string_to_array(words, ' '))) STORED",
        f"CREATE INDEX IF NOT EXISTS story_words ON {TABLE} USING gin (vector) "
        "WITH (fastupdate=off)",
    ],
}


class SearchEntry(models.Model):
    """One for each record that a search can lead to. Their ids give the order of results."""

    class Kind(models.TextChoices):
        CHARACTER = "character", _("Character")
        NOTE = "note", _("Notes")
        ACTION = "action", _("Action")
        NOTICE = "notice", _("Notice")
        PLOT = "plot", _("Plot")
        GROUP = "group", _("Group")
        GAME = "game", _("Game")
        REPORT = "report", _("Report")
        BOON = "boon", _("Boon")
        ITEM = "item", _("Item")
        DOOR_NOTE = "door-note", _("Door note")
        MEMORY = "memory", _("Memory")
        EFFECT = "effect", _("Effect")

    chronicle = models.ForeignKey(Chronicle, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    record = models.UUIDField(unique=True)
    leads_to = models.UUIDField()  # the record whose page shows it
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, related_name="+", db_index=False
    )
    title = models.TextField()


class SearchTextQuerySet(models.QuerySet["SearchText"]):
    def indexed_under(self, word: str, limit: int) -> "SearchTextQuerySet":
        """Up to `limit` with a word that begins with this one, which is letters and digits."""
        if connection.vendor == "sqlite":
            matches = "SELECT rowid FROM story_words WHERE story_words MATCH %s LIMIT %s"
            return self.filter(pk__in=RawSQL(matches, [f'"{word}"*', limit]))
        matches = f"SELECT id FROM {TABLE} WHERE vector @@ %s::tsquery LIMIT %s"
        return self.filter(pk__in=RawSQL(matches, [f"'{word}':*", limit]))


class SearchText(models.Model):
    """Some text of an entry's. A note or a message has its own, so that it is indexed alone."""

    class Part(models.IntegerChoices):
        """In the order of an excerpt."""

        NAME = 0
        OPEN = 1  # to whoever can see the record
        ALTERABLE = 2  # likewise, unless a belief replaces it
        BELIEF = 3
        STAFF = 4

    record = models.UUIDField(db_index=True)  # the entry's
    source = models.UUIDField(db_index=True)  # the record itself, or its note, message or memory
    part = models.PositiveSmallIntegerField(choices=Part)
    added_at = models.DateTimeField(null=True)  # of a note or a message
    text = models.TextField()
    words = models.TextField()  # folded, and parted by spaces

    objects = SearchTextQuerySet.as_manager()
