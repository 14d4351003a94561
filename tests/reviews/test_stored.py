"""The reviews that a released site stored still open."""

import json
import re
import zlib
from base64 import b64decode
from pathlib import Path
from zipfile import ZipFile

from uno_workbench.judge.review import GameReview
from uno_workbench.judge.totals import Totals

BACKUP = Path(__file__).parents[1] / "operations/released/0.2.0/backup.zip"
RESULT_COLUMN = 10


def test_a_released_review_keeps_its_mistakes_and_gives_no_untested_advice():
    with ZipFile(BACKUP) as backup:
        rows = map(json.loads, backup.read("tables/reviews_review.jsonl").splitlines())
    totals, marked = Totals(), 0
    for data in [b64decode(row[RESULT_COLUMN]) for row in rows if row[RESULT_COLUMN - 1]]:
        stored, review = json.loads(zlib.decompress(data)), GameReview.unpack(data)
        for was, now in zip(stored["judgements"], review.judgements, strict=True):
            assert (now.move, now.worths) == (was["move"], was["worths"])
            assert now.is_mistake == bool(was["habit"])
            assert re.sub(r"test_move_on_\w+", "test_position", now.test) == was["test"]
        marked += len(review.mistakes)
        totals.add(0, review, range(len(review.accounts)))

    mistakes = [each for _, each in totals.mistakes]
    assert len({re.search(r"def (\w+)", each.test)[1] for each in mistakes}) == marked > 10
    assert all(len(each.position.hand) == each.position.counts[each.seat] for each in mistakes)
    assert (totals.tips(), totals.games_tested) == ([], 0)
