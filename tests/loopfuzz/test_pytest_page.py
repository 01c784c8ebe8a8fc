"""Follows docs/pytest.md: writes its files, applies its diff, and runs its commands."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "pytest.md"


def apply(diff, path):
    """Added lines go after the last line that was kept, or in place of the last that was removed."""
    lines, position = path.read_text().splitlines(), 0
    for mark, line in ((line[0], line[1:]) for line in diff.splitlines()):
        if mark == "+":
            lines.insert(position, line)
        else:
            position = lines.index(line)
        if mark == "-":
            del lines[position]
        else:
            position += 1
    path.write_text("\n".join(lines) + "\n")


def test_the_page_does_what_it_says(tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    outputs = []
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", PAGE.read_text(), re.MULTILINE | re.DOTALL):
        name, _, content = text.removeprefix("# ").partition("\n")
        if language == "sh":
            words = shlex.split(text, comments=True)
            ran = subprocess.run(
                words, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True
            )
            assert ran.returncode == ("exits with 1" in text), text + ran.stdout + ran.stderr
            outputs.append(ran.stdout)
        elif language == "diff":
            apply(content, tmp_path / name)
        elif language != "text":
            (tmp_path / name).write_text(content)
    smallest = re.search(r"; smallest source\n(.*?)^E +}", outputs[0], re.MULTILINE | re.DOTALL)[1]
    assert "load" in smallest and len(smallest.splitlines()) < 30
    assert "still failing" in outputs[2] and "1 passed" in outputs[3]
