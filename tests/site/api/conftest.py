import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.site.factories import SOURCE
from tests.site.sample import make_sample
from uno_arena.accounts.tokens import issue_token


class Caller:
    """Calls the API as one account, or as nobody."""

    def __init__(self, user=None):
        headers = {"Authorization": f"Bearer {issue_token(user)[1]}"} if user else {}
        self.client = Client(headers=headers, enforce_csrf_checks=True)

    def get(self, path, **query):
        return self.client.get(f"/api/v1{path}", query)

    def send(self, method, path, **body):
        return getattr(self.client, method)(f"/api/v1{path}", body, "application/json")

    def upload(self, name="mine", source=SOURCE, league="main", filename="bot.py"):
        file = SimpleUploadedFile(filename, source.encode() if isinstance(source, str) else source)
        return self.client.post(f"/api/v1/leagues/{league}/bots", {"name": name, "file": file})


@pytest.fixture
def api(db):
    return Caller


@pytest.fixture
def sample(db):
    return make_sample()
