"""Writes this release's export and backup, which every later release must open.

    python -m tests.larp.files.freeze

Run it when a format's version rises. A released version's files are never written again.
"""

import os

import django

os.environ |= {"DJANGO_SETTINGS_MODULE": "tests.settings", "DATABASE_URL": ""}
os.environ["SENESCHAL_SECRET_KEY"] = "kept out of the backup"


def freeze():
    from django.core.management import call_command

    from characters.services.sheets import edit_character
    from disciplines.audit.report import audit
    from disciplines.services import learning, reviews
    from larp.files import backup, exports
    from larp.files.archive.dump import dump_chronicle
    from larp.files.formats.seneschal import CHARACTER, VERSIONS
    from larp.files.reading.source import CHRONICLE
    from rulebook.prices import Purchase
    from tests.access import conflicts
    from tests.access.table import World
    from tests.larp.files.bring import FROZEN

    call_command("migrate", verbosity=0)
    world = World()
    admin, hero = world.admin, world.hero
    conflicts.rows(world)
    learning.approve_learning(admin, learning.log_learning(admin, hero, Purchase("skill:occult")))
    hero = edit_character(admin, hero, {"humanity": 6}, reason="A frenzy")
    (finding,) = audit(admin.chronicle, admin.chronicle.characters.all()).findings
    reviews.review_finding(admin, hero, finding.key, "Agreed")
    written = {
        f"chronicle-{VERSIONS[CHRONICLE]}.json": dump_chronicle(admin),
        f"character-{VERSIONS[CHARACTER]}.json": exports.character_json(admin, hero),
    }
    for name, content in written.items():
        if not (FROZEN / name).exists():
            (FROZEN / name).write_bytes(content)
    if not (packed := FROZEN / f"backup-{backup.VERSION}.zip").exists():
        backup.back_up(packed)


if __name__ == "__main__":
    django.setup()
    freeze()
