from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters.models import append_only

        # Not in a migration: SQLite drops a table's triggers whenever a later one rebuilds it.
        post_migrate.connect(append_only.install, sender=self)
