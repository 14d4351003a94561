"""The benchmark scores flags against a field's labels truly."""

from dataclasses import replace

from benchmarks.cheats.field import read_field
from benchmarks.cheats.measuring import score_copies, specimens_of
from tests.site.flags.cheats import entry


def test_a_flag_is_found_missed_or_wrong_as_the_labels_have_it():
    field = [entry("chain"), entry("chain-renamed")]
    specimens = specimens_of(field, "a seed")
    right = score_copies(field, specimens)
    assert (right.found, right.missed, right.wrong) == (
        ["chain-renamed, by behaviour and source"],
        [],
        [],
    )
    mislabelled = score_copies([field[0], replace(field[1], copy_of="phases")], specimens)
    assert (mislabelled.found, mislabelled.missed) == ([], ["chain-renamed"])
    assert len(mislabelled.wrong) == 1


def test_the_held_out_field_has_a_hundred_entrants_bots_and_its_labels_name_them():
    field = read_field("held_out")
    names = {each.name for each in field}
    assert sum(each.role is None for each in field) == 100
    assert len(names) == len(field)
    assert {each.copy_of or each.throws_to or each.owner for each in field} <= names
    assert all(callable(each.load()()) for each in field)
