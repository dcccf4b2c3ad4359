import re
import shlex
import shutil
from pathlib import Path

import pytest

from thinwire.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


# These need a board, a server, or minutes.
UNRUN = re.compile(
    r"/dev/|socket:|^thinwire (serve|flash|build (?!--list)|paper (?!--quick))|sim:|^thinwire verify$"
)


def examples(page, language="python"):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for example in examples(page):
        exec(compile(example, str(page), "exec"), namespace)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page, "sh")], ids=lambda page: page.name)
def test_commands_run_or_at_least_parse(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for line in "".join(examples(page, "sh")).splitlines():
        program, *arguments = shlex.split(line, comments=True) or [None]
        if program == "thinwire":
            with monkeypatch.context() as patch:
                if UNRUN.search(" ".join([program, *arguments])):
                    patch.setattr(f"thinwire.cli.{arguments[0]}.run", lambda args: 0)
                assert main(arguments) == ("wrong" in line), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []
