from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save

from chronicles.core.signals import account_reclaimed


class StoryConfig(AppConfig):
    name = "story"

    def ready(self) -> None:
        from story.services import feeds, indexing

        # By signal, since most of what is searched belongs to apps that know nothing of this one.
        for model in indexing.INDEXED:
            post_save.connect(indexing.saved, sender=model)
            post_delete.connect(indexing.deleted, sender=model)
        post_migrate.connect(indexing.install, sender=self)
        account_reclaimed.connect(feeds.revoke_all)
