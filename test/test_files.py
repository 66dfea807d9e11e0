from pathlib import Path

import pytest

from pw_siamfc_ros.files import replacing, write_atomically


def test_writes_into_a_new_folder_and_replaces(tmp_path):
    path = tmp_path / "new" / "file.bin"
    write_atomically(path, b"one")
    write_atomically(path, b"two")
    assert [(each.name, each.read_bytes()) for each in path.parent.iterdir()] == [("file.bin", b"two")]


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def write_half():
        with replacing(tmp_path / "file") as partial:
            partial.write_bytes(b"ha")
            raise KeyboardInterrupt

    (tmp_path / "file").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_only_a_file_is_replaced(tmp_path):
    with pytest.raises(ValueError, match="not a file"):
        write_atomically(tmp_path, b"")


def test_a_link_and_its_files_permissions_stay(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "link").is_symlink()
    assert ((tmp_path / "file").read_bytes(), (tmp_path / "file").stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_failed_write_names_the_file(tmp_path):
    with pytest.raises(OSError, match=r"cannot write .*report\.md: No space"), replacing(tmp_path / "report.md"):
        Path("/dev/full").write_bytes(b"row")
