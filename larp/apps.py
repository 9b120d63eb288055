from django.apps import AppConfig


class SiteConfig(AppConfig):
    """For its commands. It has no models."""

    name = "larp"
    label = "site"
