"""The examples in the package's docstrings give what they show."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import spatialkg

PACKAGE = Path(spatialkg.__file__).parent
MODULES = sorted(
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in PACKAGE.rglob("*.py")
    if ">>> " in path.read_text(encoding="utf-8")
)


@pytest.mark.parametrize("name", MODULES)
def test_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testmod(import_module(name), verbose=False)
    assert attempted and not failed
