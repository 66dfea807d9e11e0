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
