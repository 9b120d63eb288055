import gc

from django.apps import AppConfig


class SiteConfig(AppConfig):
    """For its commands. It has no models."""

    name = "larp"
    label = "site"

    def ready(self) -> None:
        # Python would look for cycles after every 700 new objects, and a page makes thousands.
        gc.set_threshold(3000)
