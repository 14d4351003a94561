"""An admin connects an LMS, by hand or by approving its request."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from uno_arena.lms.keys import public_keys, rotate_keys, signing_key
from uno_arena.lms.models import Key, Platform
from uno_arena.lms.registration import Addresses, register
from uno_arena.web.lms.framing import framed
from uno_arena.web.refusals import refusal_as_message
from uno_arena.web.request import public_url
from uno_arena.web.staff import check_admin

_CONNECT = "connect an LMS. Send one this page's address"


class PlatformForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Platform
        fields = ["name", "issuer", "client_id", "deployments", "sign_in_url", "token_url"]
        fields += ["keys_url", "other_urls", "token_audience"]


def platforms(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    check_admin(request, _CONNECT)
    edited = None if pk is None else get_object_or_404(Platform, pk=pk)
    form = PlatformForm(request.POST or None, instance=edited)
    if form.is_valid():
        signing_key()
        messages.success(request, f"{form.save()} is connected.")
        return redirect("platforms")
    page = {
        "form": form,
        "edited": edited,
        "platforms": Platform.objects.order_by("pk"),
        "ours": _addresses(request),
        "register_url": public_url(request, "lti-register"),
        "key": Key.objects.first(),
    }
    return render(request, "lms/platform.html" if edited else "lms/platforms.html", page)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    check_admin(request, _CONNECT)
    Platform.objects.filter(pk=pk).delete()
    return redirect("platforms")


@require_POST
def new_key(request: HttpRequest) -> HttpResponse:
    check_admin(request, _CONNECT)
    rotate_keys()
    messages.success(request, "The site now signs with a new key.")
    return redirect("platforms")


@login_not_required
def keys(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": public_keys()})


@framed
def ask_to_register(request: HttpRequest) -> HttpResponse:
    return render(request, "lms/register.html")


def approve(request: HttpRequest) -> HttpResponse:
    """The site calls nobody until an admin has read the address here, and agreed."""
    check_admin(request, _CONNECT)
    url = request.GET.get("openid_configuration", "")
    if request.method == "POST":
        with refusal_as_message(request):
            made = register(url, request.GET.get("registration_token", ""), _addresses(request))
            messages.success(request, f"{made} is connected. Go back there to finish.")
            return redirect("platforms")
    return render(request, "lms/approve.html", {"url": url})


def _addresses(request: HttpRequest) -> Addresses:
    names = ("lti-login", "lti-launch", "lti-choose", "lti-keys")
    return Addresses(*(public_url(request, name) for name in names))
