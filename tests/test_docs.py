"""The manual's examples run, its links lead somewhere, and what it teaches is public."""

import ast
import os
import re
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [
        (one.info, one.content) for one in tokens if one.type == "fence" and one.info in ("console", "python")
    ]


def commands(block):
    """Each command, with the lines shown as its output. A command goes on while a quote is open."""
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = entry.splitlines()
        while (
            command.endswith("\\") or subprocess.run(["bash", "-nc", command], capture_output=True).returncode
        ):
            command += "\n" + shown.pop(0)
        yield command, [line for line in shown if line.strip() not in ("", "...")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def public_names():
    """The reference's table of imports, by module."""
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(spatialkg[\w.]*)` \|(.*)", reference, flags=re.MULTILINE)
    return {module: set(re.findall(r"`(\w+)`", names)) for module, names in rows}


def run(arguments, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        arguments,
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run_and_print_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for block in (block for kind, block in examples(page) if kind == "console"):
        for command, shown in commands(block):
            done = run(["bash", "-c", command], tmp_path)
            # 1 and 3 are answers: "refuted" and "unknown".
            assert done.returncode in (0, 1, 3) and "Traceback" not in done.stderr, (
                f"{command}\n{done.stderr}"
            )
            printed = " ".join((done.stdout + done.stderr).split())
            for line in shown:
                assert " ".join(line.removesuffix("...").split()) in printed, command
    script = "\n".join(block for kind, block in examples(page) if kind == "python")
    done = run([sys.executable, "-c", script], tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_public_names_are_exported():
    for module, names in public_names().items():
        assert names <= set(import_module(module).__all__), module


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_import_only_public_names(page):
    script, public = "\n".join(block for kind, block in examples(page) if kind == "python"), public_names()
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("spatialkg"):
            assert {one.name for one in node.names} <= public.get(node.module, set()), node.module
