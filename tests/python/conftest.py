"""These tests run against an installed wheel, which `.ci/python` builds."""

import os
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def place(tmp_path, monkeypatch):
    folder = tmp_path / "café test"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COLLOQ_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return folder


def needs(what, is_there):
    if not is_there:
        assert os.environ.get("CI") != "true", f"CI needs {what}"
        pytest.skip(f"it needs {what}")
