from argparse import ArgumentParser
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from characters.queries.layout import lineage
from chronicles.models import Member
from exchange.queries.logs import ADDS, EXPLAINS
from exchange.queries.overlap import NEW, SAME
from exchange.queries.plan import Plan
from exchange.reading.dates import DAY_FIRST, MONTH_FIRST
from exchange.reading.source import opens_as_chronicle
from exchange.reading.values import Choices, Reading
from exchange.services import importing
from larp.management.common import PlainCommand, first_admin, member_called, say
from rulebook.core.xp import number


class Command(PlainCommand):
    help = "Imports a roster, an XP log, a character or a whole chronicle."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("chronicle_id")
        add("file", type=Path)
        add("--dry-run", action="store_true", help="print what was read, and write nothing")
        add("--as-user", metavar="NAME", help="who imports; by default the longest-standing admin")
        add("--dates", choices=[DAY_FIRST, MONTH_FIRST], default="")
        add("--log", choices=[EXPLAINS, ADDS], default="", help="what it does to imported totals")
        add("--overlap", choices=[SAME, NEW], default="", help="a log that is like an earlier one")
        add("--replace", action="store_true", help="provisional characters who match")
        add("--skip-strangers", action="store_true", help="a log's rows for unknown names")
        add("--unclaimed", action="store_true", help="characters with no player named are players'")
        add("--column", action="append", default=[], metavar="LETTER=MEANING")
        add("--answer", action="append", default=[], metavar="QUESTION=ANSWER")

    def handle(self, *, chronicle_id: str, file: Path, dry_run: bool, **options: Any) -> str:
        name = options["as_user"]
        member = first_admin(chronicle_id) if name is None else member_called(chronicle_id, name)
        options["columns"] = dict(pair.rpartition("=")[::2] for pair in options["column"])
        options["answers"] = dict(pair.rpartition("=")[::2] for pair in options["answer"])
        choices = Choices(**{x.name: options[x.name] for x in fields(Choices)})
        reading = importing.start_reading(member, choices, self._progress)
        with file.open("rb") as opened:
            content = opened.read(settings.UPLOAD_MAX_SIZE + 1)
            if opens_as_chronicle(content):  # whatever was exported must be able to come back
                content = content + opened.read()
                reading.limited = False
            if dry_run:
                plan = importing.preview(member, content, reading)
            else:
                plan = self._import(member, file.name, content, reading)
        self._report(plan, in_full=dry_run or options["verbosity"] > 1)
        counts = f"New characters: {plan.new_characters}. XP entries: {plan.new_entries}."
        return f"{counts} {'Nothing was written.' if dry_run else 'Imported.'}"

    def _import(self, member: Member, name: str, content: bytes, reading: Reading) -> Plan:
        try:
            return importing.import_file(member, name, content, reading)[1]
        except importing.Unanswered:
            self._ask(reading)
            raise CommandError("Nothing was written. Give each question its --answer.") from None

    def _ask(self, reading: Reading) -> None:
        for question in reading.unanswered:
            say(self, f"Question: {question.text}")
            for answer, label in question.options.items():
                say(self, f"  --answer {question.key}={answer}  {label}")

    def _progress(self, doing: str, done: int, total: int) -> None:
        self.stderr.write(f"{doing}: {done} of {total}…", style_func=str)

    def _report(self, plan: Plan, in_full: bool) -> None:
        reading = plan.reading
        rules = plan.reading.rules
        write = partial(say, self)
        write(reading.format)
        if reading.columns:
            write("Columns: " + ", ".join(f"{x.key}={x.meaning}" for x in reading.columns))
        for step in plan.steps:
            sheet = step.sheet
            xp = step.balance
            rated = ((x.name, sheet.dots(slug)) for slug, x in rules.disciplines.items())
            facts = [lineage(rules, sheet), *(f"{name} {dots}" for name, dots in rated if dots)]
            facts += [f"earned {number(xp.earned)}", f"available {number(xp.unspent)}"]
            write(f"{step.character.name} ({step.verdict.label.lower()}): {', '.join(facts)}")
            if not in_full:
                continue
            layout, ratings = step.laid_out(rules)
            for text in ratings:
                write(f"  {text}")
            for label, lines in layout.particulars.items():
                write(f"  {label}: {'; '.join(lines)}")
            for line in step.shown_lines:
                day = line.at.astimezone(reading.zone).date() if line.at else "today"
                write(f"  {day}  {number(line.xp):+}  {line.reason}")
        for warning in reading.warnings:
            write(f"Warning: {warning}")
        self._ask(reading)
