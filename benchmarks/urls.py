from django.http import HttpRequest, HttpResponse
from django.urls import path

import larp.urls
from chronicles.models import Member


def floor(request: HttpRequest) -> HttpResponse:
    """A bare view, signed in, that makes one query."""
    return HttpResponse(str(Member.objects.filter(user=request.user.pk).first() and "ok"))


urlpatterns = [path("floor", floor, name="floor"), *larp.urls.urlpatterns]
