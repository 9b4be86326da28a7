"""The command as a process: closed and broken streams, encodings, signals and wildcards."""

import csv
import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from deminer import Board, generate, load, save
from deminer._apps import cli

DEMINER = (sys.executable, "-m", "deminer")
CONTEST = ("compare", "бот=fast", "強=fast", "--level", "beginner", "--games", "10")

pytestmark = pytest.mark.native  # Processes are slow to start, and the back end plays no part.
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell or signals")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(line):
    script = f'deminer() {{ "$0" -m deminer "$@"; }}; {line}'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    return done.returncode, done.stdout, done.stderr


def printed_in(encoding, monkeypatch, *words):
    streams = [io.TextIOWrapper(io.BytesIO(), encoding) for _ in range(2)]
    monkeypatch.setattr(sys, "stdout", streams[0])
    monkeypatch.setattr(sys, "stderr", streams[1])
    return cli.run(words), *(stream.buffer.getvalue().decode(encoding) for stream in streams)


def names_in(path):
    return [row["bot"] for row in csv.DictReader(Path(path).read_text("utf-8").splitlines())]


@posix
def test_output_to_dev_stdout_is_added_to_what_is_there():
    line = "echo first > log; deminer generate 3x3/1 --seed 1 -o /dev/stdout >> log"
    assert shell(line) == (0, "", "")
    assert Path("log").read_text() == f"first\n{generate('3x3/1', seed=1)}\n"


@posix
def test_an_archive_is_whole_after_an_appending_redirection():
    assert shell("deminer generate 3x3/1 --seed 1 --format npz >> boards") == (0, "", "")
    assert load("boards") == generate("3x3/1", seed=1)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437", "cp932", "utf-16"])
def test_any_encoding_takes_any_name(encoding, monkeypatch):
    status, out, _ = printed_in(encoding, monkeypatch, *CONTEST, "--csv", "r.csv")
    assert (status, names_in("r.csv")) == (0, ["бот", "強"])
    table = out.splitlines()[2:5]
    assert table[1].split()[0] == "бот".encode(encoding, "backslashreplace").decode(encoding)
    assert len({len(line) + line.count("強") for line in table}) == 1
    save(Board([[1, 0]]), "поле.txt")
    for words in ([*CONTEST, "--csv", "-"], ["metrics", "поле.txt"], ["play", "--help"]):
        assert printed_in(encoding, monkeypatch, *words)[0] == 0
    assert printed_in(encoding, monkeypatch, "odds", "уровень")[0] == 2


@posix
def test_with_no_standard_output_files_are_written_and_the_rest_is_an_error():
    closed = (2, "", "deminer: standard input or output is closed\n")
    assert shell(f"deminer {' '.join(CONTEST)} --csv r.csv >&-") == closed
    assert names_in("r.csv") == ["бот", "強"]
    assert shell("deminer generate --seed 1 -o b.txt >&- <&-") == (0, "", "")
    assert load("b.txt") == generate("expert", seed=1)


@posix
@pytest.mark.parametrize("redirection", ["2>&-", "2</dev/null"])
def test_with_no_standard_error_the_result_is_whole(redirection):
    status, out, _ = shell(f"deminer generate beginner {redirection}")  # It would tell its seed.
    assert (status, str(Board.parse(out).level)) == (0, "9x9/10")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_gets_one_line(command):
    assert shell("deminer odds > /dev/full") == (2, "", "deminer: No space left on device\n")
    status, out, err = command(*CONTEST, "--csv", "/dev/full", "--json")
    assert (status, err) == (2, "deminer: /dev/full: No space left on device\n")
    assert json.loads(out)["leader"] == "бот"


@pytest.mark.parametrize("words", ["generate --count 2000 --seed 1", "odds", "--help"])
def test_a_closed_pipe_ends_the_command_in_silence(words):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*DEMINER, *words.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGBREAK"])
def test_a_signal_during_a_write_leaves_only_the_old_file(command, monkeypatch, name):
    number = getattr(signal, name, None)
    if number is None or signal.getsignal(number) != signal.SIG_DFL:
        pytest.skip("the system lacks this signal, or ignores it")

    def send_twice(descriptor):
        assert signal.getsignal(number) != signal.SIG_DFL
        try:
            signal.raise_signal(number)
        finally:
            signal.raise_signal(number)
            cleaned_up.append(True)

    cleaned_up = []
    Path("b.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", send_twice)
    assert command("generate", "-o", "b.txt") == (128 + number, "", "")
    assert ([path.read_text() for path in Path().iterdir()], cleaned_up) == (["old"], [True])
    assert signal.getsignal(number) == signal.SIG_DFL


def test_wildcards_are_expanded_where_no_shell_does_it():
    for name in ("b[1].txt", "a.txt", "c.mbf"):
        save(Board([[1, 0]]), name)
    assert cli._expand(["*.txt", "b[1].*"]) == ["a.txt", "b[1].txt", "b[1].txt"]
    untouched = ["9*9/10", "b[1].txt", "--output=*", "https://example.org/?b=1", "%PATH%", "-"]
    assert cli._expand(untouched) == untouched
    if os.name == "nt":
        done = subprocess.run([*DEMINER, "metrics", "*.txt", "--json"], capture_output=True)
        assert [row["file"] for row in json.loads(done.stdout)] == ["a.txt", "b[1].txt"]
