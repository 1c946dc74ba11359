"""The tables that are kept as TOML beside the code that applies them."""

import tomllib
from importlib.resources import files
from typing import Any

__all__ = ["read_toml"]


def read_toml(package: str, name: str) -> dict[str, Any]:
    """The contents of ``package``'s file ``name``."""
    return tomllib.loads(files(package).joinpath(name).read_text(encoding="utf-8"))
