"""The page, inside an LMS, on which a teacher chooses an assignment."""

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from uno_arena.accounts.identities import add_identity
from uno_arena.leagues.models import League
from uno_arena.lms import choosing, entry, launches
from uno_arena.lms.models import Launch
from uno_arena.web.accounts.forms import SignInForm
from uno_arena.web.lms.framing import framed
from uno_arena.web.refusals import refusal_in_form
from uno_arena.web.request import public_url


class ChoiceForm(forms.Form):
    name = forms.CharField(label="Name of a new assignment", max_length=80, required=False)

    def __init__(self, given: QueryDict | None, leagues: QuerySet[League]) -> None:
        super().__init__(given)
        if leagues:
            self.fields["league"] = forms.ModelChoiceField(
                leagues, label="Or one that you have", empty_label="None", required=False
            )

    def clean(self) -> None:
        if bool(self.cleaned_data.get("name")) == bool(self.cleaned_data.get("league")):
            raise forms.ValidationError("Either name a new assignment or choose one.")


@framed
def choose(request: HttpRequest) -> HttpResponse:
    """The launch's secret stands in for a session."""
    secret = request.POST.get("secret", "")
    return choice_page(request, launches.find_launch(secret), secret)


def choice_page(request: HttpRequest, launch: Launch, secret: str) -> HttpResponse:
    message, teacher = launches.message_of(launch), entry.known_account(launch)
    leagues = choosing.choices(launch, teacher)
    linking = SignInForm(request, request.POST if "link" in request.POST else None)
    del linking.fields["username"].widget.attrs["autofocus"]  # A frame may not take the focus.
    if not teacher and linking.is_valid():
        add_identity(teacher := linking.get_user(), launch.platform.issuer, message.subject)
        leagues = choosing.choices(launch, teacher)
    form = ChoiceForm(request.POST if "add" in request.POST else None, leagues)
    if form.is_valid():
        with refusal_in_form(form):
            given = form.cleaned_data
            league = choosing.choose(launch, given.get("league"), given["name"])
            answer = choosing.answer(launch, league, public_url(request, "lti-launch"))
            page = {"answer": answer, "back": message.choosing.get("deep_link_return_url")}
            return render(request, "lms/chosen.html", page)
    page = {"form": form, "linking": linking, "secret": secret, "teacher": teacher}
    return render(request, "lms/choose.html", page)
