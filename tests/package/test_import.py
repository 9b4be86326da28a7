import pickle
import subprocess
import sys

import pytest

import deminer


def run(code):
    return subprocess.run([sys.executable, "-c", code], check=True, capture_output=True).stdout


def test_nothing_heavier_than_numpy_is_loaded():
    loaded = set(run("import deminer, sys; print(*sys.modules)").decode().split())
    assert "numpy" in loaded
    assert not loaded & {"rich", "click", "PIL", "cv2", "textual", "gymnasium", "sqlite3"}


def test_every_public_name_can_be_had():
    assert set(deminer.__all__) <= set(dir(deminer))
    assert [name for name in deminer.__all__ if not hasattr(deminer, name)] == []


def test_a_module_needs_no_import_of_its_own():
    code = "import deminer; print(deminer.render.svg(deminer.generate('beginner')))"
    assert run(code).startswith(b"<svg")


@pytest.mark.parametrize("name", ["rendre", "_absent", "a.b", ""])
def test_any_other_name_is_an_attribute_error(name):
    assert not hasattr(deminer, name)


@pytest.mark.parametrize(
    "error",
    [
        deminer.Interrupted(deminer.Level(3, 3, 1)),
        deminer.InconsistentPosition("no layout fits", [(0, 1)]),
        deminer.GameOver("lost"),
    ],
    ids=lambda error: type(error).__name__,
)
def test_errors_cross_between_processes(error):
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.args, vars(copy)) == (type(error), error.args, vars(error))


def test_a_hint_loads_only_what_it_uses(tmp_path):
    (path := tmp_path / "stuck.txt").write_text("3x2/1\n1??\n???\n")
    code = f"import sys, deminer._apps.cli as cli; cli.run(['hint', {str(path)!r}])"
    loaded = run(f"{code}; print(*sys.modules)").decode().splitlines()[-1].split()
    assert "deminer._services.study" in loaded
    unused = "rich pydantic chardet sqlite3 subprocess PIL replays screenshot typed arena coach"
    assert [name for name in loaded if set(name.split(".")) & set(unused.split())] == []
