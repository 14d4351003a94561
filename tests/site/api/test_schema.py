"""Schemathesis against the schema. For a long run, set API_EXAMPLES=300 and --timeout=0."""

import contextlib
import os
import re

import hypothesis
import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from schemathesis.specs.openapi import checks

from tests.site.factories import make_staff, make_version, play
from uno_arena.accounts.tokens import issue_token
from uno_arena.classroom.marking import set_released
from uno_arena.classroom.runs import plan_grading, start_run
from uno_arena.matches.models import Match
from uno_arena.workflows.tournaments import advance

EXAMPLES = int(os.environ.get("API_EXAMPLES", 5))

CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.response_headers_conformance,
]


@pytest.fixture
def schema(db):
    # As Django's own client does, or a request's end would close the test's transaction.
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())
    for signal in ends:
        signal.connect(close_old_connections)


def fuzz(check, cases):
    seeded = hypothesis.settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    seeded(hypothesis.given(cases, hypothesis.strategies.booleans())(check))()


def released_marks(sample):
    model = make_version(sample.league, sample.staff, "model")
    run = start_run(
        plan_grading(sample.staff, sample.league, name="Marks", baselines=[model], games=2)
    )
    while duels := advance(workers=1):
        for duel in duels:
            play(Match.objects.get(pk=duel.pk))
    run.refresh_from_db()
    set_released(sample.staff, run, released=True)
    return run


def test_every_answer_fits_the_schema(schema, sample, settings):
    schema.validate()
    settings.UPLOADS_PER_HOUR = settings.SIGNIN_ATTEMPTS = 10**6
    graded = released_marks(sample)
    make_staff(sample.league, sample.ada)  # Some routes answer nobody else.
    token = {"Authorization": f"Bearer {issue_token(sample.ada)[1]}"}
    ids = {
        "bots": sample.mine.bot_id,
        "matches": sample.match.pk,
        "me": sample.token.pk,
        "practice": sample.table.pk,
        "tournaments": sample.tournament.pk,
    }
    answered = set()

    def check(case, real_rows):
        # Random ids would find little but 404.
        if real_rows:
            real = {"league": "main", "position": 0, "number": 1, "old_id": sample.old.pk}
            real["course"] = "main"
            real["id"] = ids.get(case.path.split("/")[3], sample.mine.pk)
            if re.search("/(mark|gradebook|history)", case.path):
                real["id"] = graded.pk
            case.path_parameters = {name: real.get(name, "x") for name in case.path_parameters}
        answer = case.call_and_validate(headers=token, checks=CHECKS)
        if answer.status_code < 300:
            answered.add(case.operation.label)

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        if not sample.league.criteria.exists():  # A generated request has emptied the scheme.
            sample.league.criteria.create(title="Style", points=2)
        check(operation.Case(path_parameters={p.name: 0 for p in operation.path_parameters}), True)
        fuzz(check, operation.as_strategy(schemathesis.GenerationMode.POSITIVE))
        # No input is wrong for a route that takes only free text.
        with contextlib.suppress(hypothesis.errors.Unsatisfiable):
            fuzz(check, operation.as_strategy(schemathesis.GenerationMode.NEGATIVE))
    assert answered >= {each.label for each in operations if each.method.upper() == "GET"}
