import shlex
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("readlevel sc", ["score"]),
        ("readlevel score --sen", ["--sentences"]),
        ("readlevel train x --method l", ["linguistic"]),
        ("readlevel replicate as", ["asghari-hewett"]),
        ("readlevel score ess", ["essay.txt"]),
        ("readlevel score a.txt --known-words ess", ["essay.txt"]),
    ],
)
def test_bash_completes(command, tmp_path, typed, offered):
    (tmp_path / "essay.txt").touch()
    (tmp_path / "script").write_text(command("completion", "bash").out, "utf-8")
    words = typed.split()
    script = f"""
        source ./script
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        _shtab_readlevel
        printf '%s\\n' "${{COMPREPLY[@]}}"
    """
    result = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == offered


def test_zsh_gets_every_command(command):
    script = command("completion", "zsh").out
    assert script.startswith("#compdef readlevel")
    assert "--known-words" in script


def test_it_needs_no_extra():
    extras = [
        "scipy",
        "torch",
        "spacy",
        "sklearn",
        "onnx",
        "onnxruntime",
        "fastapi",
        "uvicorn",
        "pydantic",
        "ray",
        "pyarrow",
    ]
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({extras}))\n"
        "from readlevel.cli import main; sys.exit(main(['completion', 'bash']))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
