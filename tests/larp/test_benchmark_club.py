"""`scripts/bench everything` walks the tables of access in a club with a past."""

import pytest

from benchmarks.club import found_club
from disciplines.queries.audit.report import audit
from tests.access.test_every_url import TABLES
from tests.access.tour import undone


@pytest.mark.slow
@pytest.mark.sqlite_only
def test_the_club_has_clean_books_and_every_table_can_be_set_up_in_it(db):
    world = found_club(20, years=1)
    report = audit(world.chronicle, world.chronicle.characters.audited())
    assert [x.message for x in report.narrowed()] == []
    assert world.hero.attendance.count() == 12
    for table in TABLES.values():
        with undone():
            for record in vars(world).values():
                record.refresh_from_db()
            assert list(table.rows(world))
