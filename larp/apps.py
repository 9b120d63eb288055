import gc

from django.apps import AppConfig


class SiteConfig(AppConfig):
    """For its commands. It has no models."""

    name = "larp"
    label = "site"

    def ready(self) -> None:
        # Python would look for cycles after every 700 new objects, and a page makes thousands.
        # At 10,000, the garbage that waits costs a server about 4 MB more.
        gc.set_threshold(3000)
