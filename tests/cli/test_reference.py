"""Every example in the reference pages, and in the manual, prints what it says."""

import json
import re

import pytest
from workplace import ROOT

TRANSCRIPT = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)


def transcripts(page):
    for block in TRANSCRIPT.findall(page.read_text()):
        lines = block.splitlines()
        script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
        yield script, "\n".join(line for line in lines if not line.startswith("$ "))


# test_cookbook.py runs these.
TERMINAL_PAGES = [ROOT / "docs/cookbook.md", ROOT / "docs/inspecting.md"]
PAGES = [
    *sorted(ROOT.glob("docs/reference/*.md")),
    *(page for page in sorted(ROOT.glob("docs/*.md")) if page not in TERMINAL_PAGES),
]
EXAMPLES = dict(example for page in PAGES for example in transcripts(page))


@pytest.mark.parametrize("script", EXAMPLES)
def test_example(shared, script):
    assert shared.out(script) == EXAMPLES[script]


def test_every_op_has_a_section_with_an_example(sh):
    sh.out("torch reference pages")
    for op in json.loads(sh.out("torch ops --json")):
        page = (sh.folder / f"pages/{op['category']}.md").read_text()
        assert page.startswith("<!-- Generated")
        section = page.split(f"\n## {op['name']}\n")[1].split("\n## ")[0]
        assert re.search(rf"```console\n\$ .*torch {op['name']}\b", section, re.DOTALL), op["name"]
