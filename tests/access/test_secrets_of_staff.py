"""What is kept from a storyteller or an admin changes nothing that she gets, files included."""

from random import Random

import pytest
import time_machine
from django.utils import timezone

from chronicles.services import concerns
from chronicles.services.members import change_member
from chronicles.services.safety import write_record
from conflicts.services import chance
from story.queries.plots import linkable
from story.services import plots
from tests.access.test_every_url import all_slow_but
from tests.access.test_secrets import POLL, differences, everything
from tests.access.tour import Tour


def hide_a_plot(author, viewer):
    """It says “Holt”, which the tables search for, and is linked to all that it can be."""
    links = {kind: list(x.values_list("pk", flat=True)) for kind, x in linkable(author).items()}
    facts = {"name": "Holt zz-plot", "text": "Holt zz-plot", "hidden_from": [viewer.pk], **links}
    plots.add_note(author, plots.create_plot(author, **facts), "Holt zz-plot")
    plots.remove_plot(author, plots.create_plot(author, **facts))


def confide(writer, holder, viewer):
    concern = concerns.raise_concern(writer, "Holt zz-report", not_for=[viewer.pk])
    concerns.add_message(holder, concern, "Holt zz-report")
    write_record(writer, lines=["Holt zz-limit"], on_club_list=False, read_by_safety=False)


@pytest.mark.parametrize("table", all_slow_but("story"))
def test_a_hidden_plot_and_a_confidence_change_nothing_that_staff_get(db, monkeypatch, table):
    """An admin reads all that a storyteller does, and the log and the export besides."""
    who = "admin"
    monkeypatch.setattr(chance, "source", Random(1))
    tour = Tour(table)
    world = tour.world
    viewer = world.admin
    author = world.join("stella", "storyteller", safety=True)
    writer = world.join("wanda")
    change_member(world.admin, viewer, duties=["safety"])
    rows = [row for row in tour.rows if row.method == "get"]
    with time_machine.travel(timezone.now(), tick=False):
        before = everything(tour, rows, who)
        hide_a_plot(author, viewer)
        confide(writer, author, viewer)
        polls = {url for page in before for url in POLL.findall(page) if url.startswith("/")}
        headers = {"HX-Request": "true"}
        stirred = [x for x in polls if tour.be(who).get(x, headers=headers).status_code != 204]
        faults = [*differences(rows, before, everything(tour, rows, who)), *stirred]
    assert not faults, "\n".join(faults)
