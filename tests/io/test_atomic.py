import errno
import os
import stat
from pathlib import Path

import pytest

from deminer import Board, load, save
from deminer._io.atomic import write_whole

posix = pytest.mark.skipif(os.name != "posix", reason="needs /dev/fd, links and modes")


def write(path, data=b"new"):
    with write_whole(path) as file:
        file.write(data)


@posix
@pytest.mark.parametrize("through_a_link", [False, True])
@pytest.mark.parametrize("mode", ["ab", "wb"])
def test_an_open_stream_is_written_to_where_it_stands(tmp_path, mode, through_a_link):
    with (tmp_path / "log").open(mode, buffering=0) as log:
        path = Path(f"/dev/fd/{log.fileno()}")
        if through_a_link:
            (tmp_path / "link").symlink_to(path)
            path = tmp_path / "link"
        log.write(b"first ")
        write(path)
        log.write(b" last")
    assert (tmp_path / "log").read_bytes() == b"first new last"


@posix
@pytest.mark.parametrize("format", ["npz", "npy", "mbf"])
def test_binary_formats_need_not_seek(tmp_path, format):
    with (tmp_path / "board").open("ab") as file:
        save(Board([[1, 0]]), f"/dev/fd/{file.fileno()}", format)
    assert load(tmp_path / "board") == Board([[1, 0]])


@posix
def test_a_stream_that_is_being_read_is_not_replaced(tmp_path):
    write(tmp_path / "input", b"old")
    with (tmp_path / "input").open("rb") as file, pytest.raises(OSError, match="/dev/fd"):
        write(f"/dev/fd/{file.fileno()}")
    assert (tmp_path / "input").read_bytes() == b"old"


@posix
def test_a_link_and_a_private_mode_are_kept(tmp_path):
    secret, link, loop = tmp_path / "secret", tmp_path / "link", tmp_path / "loop"
    secret.touch(0o600)
    link.symlink_to(secret)
    with write_whole(link) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
        file.write(b"new")
    assert (link.is_symlink(), secret.read_bytes()) == (True, b"new")
    loop.symlink_to(loop)
    with pytest.raises(OSError, match="loop"):
        write(loop)


@pytest.mark.parametrize("exists", [False, True])
def test_a_name_that_ends_in_a_slash_is_no_file(tmp_path, exists):
    if exists:
        write(tmp_path / "boards", b"old")
    with pytest.raises(IsADirectoryError, match="boards/"):
        write(f"{tmp_path}/boards/")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"] * exists


def test_the_null_device_takes_anything():
    write(os.devnull)
    assert not Path(os.devnull).is_file()


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failure_names_the_target_and_leaves_no_draft(tmp_path, monkeypatch, step):
    def fail(first, *rest):
        raise OSError(errno.EACCES, "in use", *([str(first)] if rest else []))

    write(target := tmp_path / "open in a spreadsheet.csv", b"old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(PermissionError) as caught:
        write(target)
    assert (caught.value.filename, caught.value.filename2) == (str(target), None)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_read_only_file_is_left_alone(tmp_path):
    write(target := tmp_path / "kept", b"old")
    target.chmod(stat.S_IREAD)
    if os.access(target, os.W_OK):
        pytest.skip("this user may write to anything")
    with pytest.raises(PermissionError, match="kept"):
        write(target)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
