from django.apps import AppConfig
from django.db.models.signals import pre_migrate


class ExchangeConfig(AppConfig):
    name = "exchange"

    def ready(self) -> None:
        from exchange.services.backup import back_up_before_migrating

        # A signal, so that Django's own `migrate` is covered as well as `serve`.
        pre_migrate.connect(back_up_before_migrating, sender=self)
