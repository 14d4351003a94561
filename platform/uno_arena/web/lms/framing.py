"""What a page needs if an LMS is to show it in a frame, where there may be no cookies."""

from collections.abc import Callable
from functools import wraps

from csp.decorators import csp_replace
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters

from uno_arena.core.errors import RefusalError

View = Callable[[HttpRequest], HttpResponseBase]

_ANYWHERE = ["https:", "http:"]


def framed(view: View) -> View:
    """Such a view must do nothing in the name of a session, since any page can frame it."""

    @login_not_required
    @csrf_exempt
    @never_cache
    @xframe_options_exempt
    @sensitive_post_parameters()
    @csp_replace({"frame-ancestors": _ANYWHERE, "form-action": _ANYWHERE})
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        try:
            return view(request)
        except RefusalError as refusal:
            return render(request, "lms/refused.html", {"why": refusal}, status=refusal.status)

    return guarded
