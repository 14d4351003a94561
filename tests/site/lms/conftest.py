"""An LMS that an admin has connected, with a teacher and three students."""

import html
import re

import pytest
import requests
from django.test import Client

from tests.lms import TEACHER, Lms, key_pair, registering
from uno_arena.accounts.identities import find_account
from uno_arena.leagues.models import League
from uno_arena.lms.keys import public_keys
from uno_arena.lms.models import Context, Key
from uno_arena.lms.syncing import sync


def fields_of(page):
    found = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


class School(Lms):
    def answer(self, client, *where, **options):
        """Begin a launch in this browser, and return the form that the LMS would have it post."""
        return fields_of(requests.get(client.get(self.opening(*where, **options)).url, timeout=60))

    def launch(self, name, link=0, client=None, **options):
        client = client or Client(enforce_csrf_checks=False)
        return client.post("/lti/launch/", self.answer(client, name, link, **options), follow=True)

    def add_assignment(self, teacher="tess", course="uno", **choice):
        """With no cookies, as in a frame."""
        page = self.launch(teacher, "choose", course=course)
        page = Client().post("/lti/choose/", fields_of(page) | {"add": ""} | choice)
        requests.post(page.context["back"], fields_of(page), timeout=60).raise_for_status()
        return League.objects.get(slug=self.links[-1]["custom"]["league"])

    def account(self, name):
        return find_account(self.url, f"id-{name}")

    def sync(self):
        Context.objects.update(roster_read_at=None)
        sync(context := Context.objects.get(lms_id="uno"))
        context.refresh_from_db()
        return context


@pytest.fixture
def stranger(db):
    """An LMS that is not connected yet."""
    private, public = key_pair("arena")
    Key.objects.create(private=private, public=public)
    with School() as lms:
        keys = {"keys": public_keys()}
        lms.tool_keys = lambda: keys
        yield lms


@pytest.fixture
def lms(stranger, admin):
    (client := Client()).force_login(admin)
    client.post(registering(stranger).replace("/?", "/approve/?"))
    stranger.enrol("tess", TEACHER)
    for number, name in enumerate(["ada", "ben", "cy"], start=1):
        stranger.enrol(name, lis_person_sourcedid=f"00{number}")
    return stranger


@pytest.fixture
def assignment(lms):
    return lms.add_assignment(name="First bot")
