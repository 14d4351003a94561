from tests.site.factories import PASSWORD


def test_an_owner_retires_a_version_and_brings_an_old_one_back(api, sample):
    ada, mine, old = api(sample.ada), f"/versions/{sample.mine.pk}", f"/versions/{sample.old.pk}"
    assert api(sample.bob).send("post", f"{mine}/retire").status_code == 403
    assert ada.send("post", f"{mine}/retire").json()["status"] == "retired"
    assert ada.send("post", f"{mine}/retire").status_code == 409
    assert ada.send("post", f"{old}/restore").json()["status"] == "active"
    assert ada.get("/leagues/main/ladder", search="first").json()["items"][0]["version"] == 1


def test_a_challenge_queues_an_unrated_match_within_the_rate_limit(api, sample, settings):
    settings.CHALLENGES_PER_HOUR = 2  # The sample's table against Bob's bot was the first.

    def challenge(user):
        route = f"/versions/{sample.mine.pk}/challenges"
        return api(user).send("post", route, opponent_id=sample.theirs.pk)

    assert challenge(sample.bob).status_code == 403
    match = challenge(sample.ada).json()
    assert (match["status"], match["rated"], match["seed"]) == ("queued", False, None)
    assert match["version_ids"] == [sample.mine.pk, sample.theirs.pk]
    assert challenge(sample.ada).status_code == 429


def test_the_final_entry_is_chosen_and_cleared(api, sample):
    def choose(user, version_id):
        return api(user).send("put", "/leagues/main/entry", version_id=version_id)

    assert choose(sample.ada, sample.old.pk).json()["version_id"] == sample.old.pk
    assert choose(sample.staff, sample.mine.pk).status_code == 403
    assert choose(sample.ada, None).json()["version_id"] == sample.mine.pk


def test_a_token_is_shown_once_and_only_its_owner_can_revoke_it(api, owner, outsider):
    ada, laptop = api(owner), api()
    made = ada.send("post", "/me/tokens", label="laptop").json()
    laptop.client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {made['token']}"
    assert laptop.get("/me").json()["username"] == "owner"
    assert made["token"] not in ada.get("/me/tokens").text
    assert api(outsider).send("delete", f"/me/tokens/{made['id']}").status_code == 404
    assert ada.send("delete", f"/me/tokens/{made['id']}").status_code == 204
    assert laptop.get("/me").status_code == 401


def test_a_token_without_the_password_cannot_take_over_the_account(api, owner):
    ada, new = api(owner), {"password": "another long one", "email": "ada@example.org"}
    routes = [("put", "/me/email"), ("put", "/me/password"), ("post", "/me/delete")]
    assert {ada.send(*r, current_password="guess", **new).status_code for r in routes} == {403}
    assert [ada.send(*r, current_password=PASSWORD, **new).status_code for r in routes[:2]] == [
        200,
        204,
    ]
    owner.refresh_from_db()
    assert owner.email == new["email"]
    assert owner.check_password(new["password"])


def test_deleting_an_account_erases_its_source_and_keeps_its_matches(api, sample):
    ada = api(sample.ada)
    assert ada.send("post", "/me/delete", current_password=PASSWORD).status_code == 204
    assert ada.get("/me").status_code == 401
    assert api(sample.staff).get(f"/versions/{sample.mine.pk}/source").status_code == 410
    assert api().get(f"/matches/{sample.match.pk}/log").status_code == 200


def test_a_garbled_body_is_refused_with_a_sentence(api, owner, league):
    client = api(owner).client
    for path, body, kind in [
        ("me/tokens", b"{", "application/json"),
        ("me/tokens", b"[" * 60_000, "application/json"),
        ("me/tokens", b'{"label": "\\ud800"}', "application/json"),
        ("leagues/main/bots", b"x", "multipart/form-data"),
    ]:
        answer = client.generic("POST", f"/api/v1/{path}", body, kind)
        assert answer.status_code in {400, 422}
        assert isinstance(answer.json()["detail"], str)
