"""A copy of each record's text, under the database's own text index. It can be made again."""

from collections.abc import Sequence

from django.db import connection, models
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Chronicle

TABLE = "story_searchentry"
_ADD = "INSERT INTO story_words(rowid, all_words) VALUES (new.id, new.all_words);"
_DROP = (
    "INSERT INTO story_words(story_words, rowid, all_words) "
    "VALUES ('delete', old.id, old.all_words);"
)
# The words come folded and parted by spaces, so neither database applies a parser of its own.
INDEX = {
    "sqlite": [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS story_words USING fts5(all_words, content={TABLE}, "
        "content_rowid=id, tokenize=ascii, detail=none, columnsize=0, prefix='1 2 3')",
        *(
            f"CREATE TRIGGER IF NOT EXISTS words_{verb} AFTER {verb} ON {TABLE} BEGIN {body} END"
            for verb, body in (("insert", _ADD), ("delete", _DROP), ("update", _DROP + _ADD))
        ),
    ],
    "postgresql": [
        f"ALTER TABLE {TABLE} ADD COLUMN IF NOT EXISTS vector tsvector "
        "GENERATED ALWAYS AS (array_to_tsvector(string_to_array(all_words, ' '))) STORED",
        f"CREATE INDEX IF NOT EXISTS story_words ON {TABLE} USING gin (vector) "
        "WITH (fastupdate=off)",
    ],
}


class SearchQuerySet(models.QuerySet["SearchEntry"]):
    def holding(self, words: Sequence[str]) -> "SearchQuerySet":
        """With a word that begins with each of these, which are letters and digits alone."""
        if connection.vendor == "sqlite":
            matches = "SELECT rowid FROM story_words WHERE story_words MATCH %s"
            return self.filter(pk__in=RawSQL(matches, [" ".join(f'"{x}"*' for x in words)]))
        query = " & ".join(f"'{x}':*" for x in words)
        return self.filter(RawSQL(f"{TABLE}.vector @@ %s::tsquery", [query], models.BooleanField()))


class SearchEntry(models.Model):
    class Kind(models.TextChoices):
        CHARACTER = "character", _("Character")
        NOTE = "note", _("Notes")
        ACTION = "action", _("Action")
        NOTICE = "notice", _("Notice")
        PLOT = "plot", _("Plot")
        GROUP = "group", _("Group")
        GAME = "game", _("Game")
        REPORT = "report", _("Report")

    chronicle = models.ForeignKey(Chronicle, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    record = models.UUIDField()
    leads_to = models.UUIDField()  # the record whose page shows it
    character = models.ForeignKey(
        Character, models.CASCADE, null=True, related_name="+", db_index=False
    )
    words = models.TextField()  # of the title and `text`, each after a space
    all_words = models.TextField()  # and of `staff_text`
    title = models.TextField()
    text = models.TextField()  # what a player who can see the record can read
    staff_text = models.TextField()

    objects = SearchQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["record", "kind"], name="one_search_entry")]
