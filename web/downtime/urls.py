from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.downtime.api.actions import Actions, Helps
from web.downtime.api.periods import Budgets, Periods
from web.downtime.api.release import Releases
from web.downtime.pages import casework, downtime, periods, queue

chronicle_pages: Urls = [
    path("characters/<uuid:id>/downtime/", downtime.of_character, name="character-downtime"),
    path("characters/<uuid:id>/action/", downtime.write_action, name="write-action"),
    path("downtime/", queue.downtime, name="downtime"),
    path("downtime/approve/", queue.approve_many, name="approve-many"),
    path("actions/<uuid:id>/withdraw/", downtime.withdraw_action, name="withdraw-action"),
    path("actions/<uuid:id>/", downtime.action, name="action"),
    path("actions/<uuid:id>/read/", downtime.mark_read, name="read-action"),
    path("help/<uuid:id>/", downtime.help, name="help"),
    path("periods/", periods.periods, name="periods"),
    path("periods/<uuid:id>/", periods.period, name="period"),
    path("periods/<uuid:id>/remind/", periods.remind, name="remind"),
    path("periods/<uuid:id>/end-allowance/", periods.end_allowance, name="end-allowance"),
    path("actions/<uuid:id>/answer/", casework.answer, name="answer-action"),
    path("actions/<uuid:id>/assign/", casework.assign, name="assign-action"),
    path("downtime/release/", casework.release, name="release-answers"),
]
chronicle_api = [
    *routes(actions=Releases),
    *routes(periods=Periods, budgets=Budgets, actions=Actions, help=Helps),
]
