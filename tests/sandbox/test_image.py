import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox.backends import HostError, contents, open_backend
from sandbox.backends.docker import image, prepare_image
from tests.sandbox.duel import PLAY, report_on


def test_new_code_is_built_once_on_the_cached_base_and_again_if_pruned(
    docker, site, api, monkeypatch, caplog
):
    mark = uuid.uuid4().hex
    code = contents.code_files()
    code["arena/mark.py"] = f"print({mark!r})".encode()
    monkeypatch.setattr(contents, "code_files", lambda: code)
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: open_backend("docker", site=site), range(2))
    try:
        assert first.image == second.image != docker.image
        assert caplog.text.count("Building the bot image") == 1
        old, new = (
            [
                step["Id"]
                for step in api.history(backend.image)
                if "prepare_image" in step["CreatedBy"]
            ]
            for backend in (docker, first)
        )
        assert old == new != []

        api.remove_image(first.image)
        assert report_on(first, "import arena.mark" + PLAY).output == 2 * f"{mark}\n"
    finally:
        api.remove_image(first.image)


def test_a_base_without_python_is_refused_with_the_cure(api, monkeypatch):
    name = f"uno-arena-empty-{uuid.uuid4().hex}"
    api.import_image_from_data(bytes(1024), name)
    monkeypatch.setenv(image.BASE_SETTING, name)
    try:
        with pytest.raises(HostError, match=r"(?s)python3.*Set UNO_ARENA_BOT_BASE"):
            open_backend("docker")
    finally:
        for child in api.images(filters={"dangling": True, "since": name}):
            if name_is_ancestor(api, name, child["Id"]):
                api.remove_image(child["Id"], noprune=True)
        api.remove_image(name)


def name_is_ancestor(api, name, child):
    return any(f"{name}:latest" in (layer["Tags"] or ()) for layer in api.history(child))


def test_a_host_that_is_not_linux_takes_a_public_base(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    assert image.chosen_base() == image.PUBLIC_BASE


def test_a_bases_own_numpy_is_linked_to_and_not_installed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(prepare_image, "PACKAGES", tmp_path / "packages")
    for _ in range(2):  # The second time, it is already there.
        prepare_image.provide_numpy()
        assert (tmp_path / "packages/numpy").samefile(contents.numpy_folder())
