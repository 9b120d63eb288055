from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.safety.api.concerns import Concerns
from web.safety.api.records import Safety
from web.safety.pages import concerns, records

chronicle_pages: Urls = [
    path("safety/", records.overview, name="safety"),
    path("safety/conduct/", records.accept, name="accept-conduct"),
    path("safety/you/", records.own, name="safety-record"),
    path("safety/club/", records.club, name="club-limits"),
    path("safety/club/<uuid:id>/reopen/", records.reopen, name="reopen-record"),
    path("safety/reports/new/", concerns.write, name="new-concern"),
    path("safety/reports/<uuid:id>/", concerns.detail, name="concern"),
    path("safety/reports/<uuid:id>/let-in/<uuid:holder>/", concerns.let_in, name="let-in"),
    path("safety/reports/<uuid:id>/leave-out/<uuid:holder>/", concerns.leave_out, name="leave-out"),
    path("safety/reports/<uuid:id>/reopen/", concerns.reopen, name="reopen-concern"),
    path("safety/reports/<uuid:id>/delete/", concerns.delete, name="delete-concern"),
]
chronicle_api = routes(concerns=Concerns, safety=Safety)
