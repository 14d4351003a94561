import json

import pytest

from uno_arena.core.http import JSON_LIMIT


@pytest.mark.parametrize("content_type", ["application/json", "multipart/form-data; boundary=x"])
def test_json_is_limited_to_the_byte_whatever_it_claims_to_be(api, owner, content_type):
    def send(size):
        body = json.dumps({"label": "laptop"}).ljust(size)
        return api(owner).client.generic("POST", "/api/v1/me/tokens", body, content_type)

    assert send(JSON_LIMIT).status_code == 201
    for size in (JSON_LIMIT + 1, 2**24 + 1):
        refused = send(size)
        assert (refused.status_code, "64 KiB" in refused.json()["detail"]) == (413, True)
