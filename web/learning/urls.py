from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.learning.api.drinks import Drinks
from web.learning.api.learning import Learning
from web.learning.api.plans import Offers, Plans
from web.learning.pages import drinks, learn, requests

chronicle_pages: Urls = [
    path("characters/<uuid:id>/learn/", learn.learn, name="learn"),
    path("characters/<uuid:id>/spend/", learn.spend, name="spend"),
    path("characters/<uuid:id>/plan/", learn.planner, name="plan"),
    path("characters/<uuid:id>/drink/", drinks.drink, name="drink"),
    path("requests/<uuid:id>/", requests.detail, name="request"),
    path("requests/<uuid:id>/decide/", requests.decide, name="decide-request"),
    path("entries/<uuid:id>/evidence/", requests.evidence, name="evidence"),
    path("drinks/<uuid:id>/decide/", requests.decide_drink, name="decide-drink"),
]
chronicle_api: Urls = [
    *routes(drinks=Drinks, learning=Learning, offers=Offers),
    path("plan/", Plans.as_view({"get": "cheapest"}), name="plan"),
]
