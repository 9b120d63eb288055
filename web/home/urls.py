from django.urls import path

from web.common.pages import Urls
from web.home.pages import first_steps, home, offline, reference

site_pages: Urls = [
    path("healthz", home.healthz, name="healthz"),
    path("service-worker.js", offline.service_worker, name="service-worker"),
    path("offline/<uuid:account>/", offline.copy, name="offline-copy"),
    path("api/v1/schema/", reference.schema, name="api-schema"),
    path("api/v1/docs/", reference.reference, name="api-docs"),
]
chronicle_pages: Urls = [
    path("", home.home, name="home"),
    path("more/", home.more, name="more"),
    path("first-steps/", first_steps.hide_or_show, name="first-steps"),
]
