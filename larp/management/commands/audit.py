from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError

from characters.queries.ledger import balances, with_books
from chronicles.models import Chronicle
from disciplines.queries.audit.report import audit
from larp.management.common import PlainCommand, say
from rulebook.core.xp import number


class Command(PlainCommand):
    help = "Prints a chronicle's audit. Exits with 1 if it has findings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("chronicle_id", type=UUID)
        parser.add_argument("--unreviewed", action="store_true", help="leave out reviewed findings")

    def handle(self, *, chronicle_id: UUID, unreviewed: bool, **options: Any) -> None:
        if not (chronicle := Chronicle.objects.filter(pk=chronicle_id).first()):
            raise CommandError(f"There is no chronicle {chronicle_id}.", returncode=2)
        characters = chronicle.characters.audited()
        report = audit(chronicle, characters)
        books = balances(characters)
        say(self, f"{chronicle}: {report.characters} characters, {report.entries} entries")
        say(self, "   earned     spent      held available")
        for pk, name in with_books(characters).values_list("pk", "name"):
            sums = (books[pk].earned, books[pk].spent, books[pk].held, books[pk].available)
            say(self, " ".join(f"{number(amount):>9}" for amount in sums) + f"  {name}")
        findings = report.narrowed(reviewed=False if unreviewed else None)
        for x in findings:
            review = f" [reviewed by {x.review.by}: {x.review.note}]" if x.review else ""
            say(self, f"{x.code}: {x.character}: {x.message}{review}")
        if findings:
            raise CommandError(f"Findings: {len(findings)}")
        say(self, "No findings.")
