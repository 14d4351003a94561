import pytest
from django.contrib import admin as django_admin
from django.urls import reverse

from tests.site.factories import make_match
from tests.site.sample import make_sample
from uno_arena.accounts.models import User
from uno_arena.ladder.history import skill_of
from uno_arena.ladder.skill import Skill


@pytest.fixture
def sample(client, admin):
    client.force_login(admin)
    return make_sample()


def page(row, name, *args):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{name}", args=args)


def act(client, action, row, **fields):
    form = {"action": action, "_selected_action": row.pk, **fields}
    return client.post(page(row, "changelist"), form, follow=True).text


def registered():
    return [model for model in django_admin.site._registry if model is not User]


def test_every_kind_of_record_can_be_searched_and_read(client, sample):
    for model in [*registered(), User]:
        assert client.get(page(model, "changelist"), {"q": "a"}).status_code == 200
        assert client.get(page(model, "changelist")).context["cl"].result_count
        assert client.get(page(model, "change", model.objects.first().pk)).status_code == 200


def test_no_record_can_be_added_edited_or_deleted(client, sample):
    for model in registered():
        pk = model.objects.first().pk
        for target in (page(model, "add"), page(model, "change", pk), page(model, "delete", pk)):
            assert client.post(target, {"post": "yes"}).status_code == 403
        act(client, "delete_selected", model(pk=pk), post="yes")
        assert model.objects.filter(pk=pk).exists()


def test_secrets_are_neither_shown_nor_searchable(client, sample):
    queued = make_match(sample.league)
    secrets = [(queued, queued.seed), (sample.token, sample.token.digest), (sample.ada, "md5$")]
    for row, secret in secrets:
        assert secret not in client.get(page(row, "change", row.pk)).text
    guess = {"seed__startswith": queued.seed[0]}
    assert client.get(page(queued, "changelist"), guess).status_code == 400
    assert sample.match.seed in client.get(page(queued, "change", sample.match.pk)).text


def test_voiding_a_match_needs_a_reason_and_takes_it_out_of_the_ratings(client, sample):
    assert "Give a reason" in act(client, "void", sample.match)
    assert "Voided: 1." in act(client, "void", sample.match, reason="A test.")
    assert skill_of(sample.mine) == (Skill(), 0)


def test_disqualifying_reinstating_and_rebuilding_leave_the_ratings_as_they_were(client, sample):
    before = skill_of(sample.mine)
    act(client, "disqualify", sample.theirs.bot, reason="A test.")
    assert skill_of(sample.mine) == (Skill(), 0)
    act(client, "reinstate", sample.theirs.bot)
    assert "Rebuild ordered: 1." in act(client, "rebuild", sample.league)
    assert skill_of(sample.mine) == before


def test_versions_and_tokens_change_through_their_operations(client, sample):
    assert "Only an active version" in act(client, "retire", sample.old)
    act(client, "restore", sample.old)
    assert list(sample.old.bot.versions.active()) == [sample.old]
    act(client, "revoke", sample.token)
    assert not sample.ada.tokens.exists()


def test_an_admin_can_promote_another_but_not_demote_themselves(client, sample, admin):
    rights = {"is_active": "on", "is_superuser": "on", "username": "renamed"}
    client.post(page(User, "change", sample.ada.pk), rights)
    sample.ada.refresh_from_db()
    assert (sample.ada.is_admin, sample.ada.is_staff, str(sample.ada)) == (True, True, "ada-main")
    assert client.post(page(User, "change", admin.pk), {}).status_code == 403
