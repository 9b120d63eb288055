from typing import Any

from django.conf import settings

from chronicles.services import accounts
from larp.management.common import PlainCommand


class Command(PlainCommand):
    help = "Prints the link that makes the first account, if there is none yet."

    def handle(self, **options: Any) -> str:
        if not (path := accounts.first_account_path()):
            return ""
        address = settings.PUBLIC_URL or "http://127.0.0.1:8000"
        return f"Create the first account with this one-time link:\n{address}{path}"
