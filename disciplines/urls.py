from django.urls import path

from chronicles.core.web.api import routes
from chronicles.core.web.pages import Urls
from disciplines.api.actions import Helps
from disciplines.api.audit import Audit, Entries, Reviews
from disciplines.api.downtime import Budgets, Periods
from disciplines.api.drafts import Drafts
from disciplines.api.drinks import Drinks
from disciplines.api.learning import Learning
from disciplines.api.plans import Offers, Plans
from disciplines.pages import audit, downtime, drafts, learn, periods, queue, requests

chronicle_pages: Urls = [
    path("characters/<uuid:id>/learn/", learn.learn, name="learn"),
    path("characters/<uuid:id>/spend/", learn.spend, name="spend"),
    path("characters/<uuid:id>/plan/", learn.planner, name="plan"),
    path("characters/<uuid:id>/downtime/", downtime.of_character, name="character-downtime"),
    path("characters/<uuid:id>/drink/", downtime.drink, name="drink"),
    path("characters/<uuid:id>/action/", downtime.write_action, name="write-action"),
    path("downtime/", queue.downtime, name="downtime"),
    path("downtime/approve/", queue.approve_many, name="approve-many"),
    path("requests/<uuid:id>/", requests.detail, name="request"),
    path("requests/<uuid:id>/decide/", requests.decide, name="decide-request"),
    path("entries/<uuid:id>/evidence/", requests.evidence, name="evidence"),
    path("drinks/<uuid:id>/decide/", requests.decide_drink, name="decide-drink"),
    path("actions/<uuid:id>/withdraw/", downtime.withdraw_action, name="withdraw-action"),
    path("actions/<uuid:id>/", downtime.action, name="action"),
    path("actions/<uuid:id>/read/", downtime.mark_read, name="read-action"),
    path("help/<uuid:id>/", downtime.help, name="help"),
    path("periods/", periods.periods, name="periods"),
    path("periods/<uuid:id>/", periods.period, name="period"),
    path("periods/<uuid:id>/end-allowance/", periods.end_allowance, name="end-allowance"),
    path("characters/<uuid:id>/rewrite/", drafts.rewrite, name="rewrite"),
    path("drafts/new/", drafts.new, name="new-draft"),
    path("drafts/<uuid:id>/", drafts.review, name="draft"),
    path("drafts/<uuid:id>/dots/", drafts.dots, name="draft-dots"),
    path("drafts/<uuid:id>/decide/", drafts.decide, name="decide-draft"),
    path("entries/<uuid:id>/reverse/", audit.reverse, name="reverse-entry"),
    path("audit/", audit.findings, name="audit"),
    path("audit/balances/", audit.balances, name="balances"),
    path("audit/review/<uuid:id>/", audit.review, name="review"),
]
chronicle_api: Urls = [
    *routes(periods=Periods, budgets=Budgets, help=Helps, drinks=Drinks, learning=Learning),
    *routes(drafts=Drafts, offers=Offers, reviews=Reviews, entries=Entries),
    path("plan/", Plans.as_view({"get": "cheapest"}), name="plan"),
    path("audit/", Audit.as_view({"get": "report"}), name="audit"),
]
