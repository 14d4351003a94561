"""The ladder changes in place, under a reader who may be searching it."""

from playwright.sync_api import expect

from tests.site.factories import make_league, make_match, make_user, make_version, play
from uno_arena.ladder.results import apply_results


def test_the_ladder_follows_new_results_and_keeps_the_readers_search(page, sign_in):
    league, ada = make_league("main"), make_user("ada")
    versions = [make_version(league, ada, "hare"), make_version(league, name="tortoise")]
    sign_in(ada)
    page.goto("/leagues/main/")
    page.evaluate("window.loadedOnce = true")
    names = page.locator("#ladder a.name")
    expect(page.locator("#ladder tr.mine")).to_contain_text("hare")

    play(make_match(league, versions), failing={0: "crash"})
    apply_results(league)
    expect(names).to_have_text(["tortoise", "hare"])

    search = page.get_by_role("searchbox")
    search.fill("har")
    expect(names).to_have_text(["hare"])
    make_version(league, name="harrier")
    expect(names).to_have_count(2)
    expect(search).to_be_focused()
    assert page.evaluate("window.loadedOnce")
