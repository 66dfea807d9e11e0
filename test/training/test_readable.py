import zipfile
from random import Random

import pytest

from pw_siamfc_ros.training.pictures import Pictures
from pw_siamfc_ros.training.readable import Readable
from pw_siamfc_ros.training.sources import open_catalogue
from training_data import write_pack, write_sequence


def draw_pictures(readable, count):
    random = Random(0)
    entries = [readable.draw(random) for _ in range(count)]
    return [entry.sighting.picture for entry in entries] + [readable.partner(each, random).picture for each in entries]


def test_other_pictures_are_drawn_the_same_every_time(tmp_path, capsys):
    flight, pack = write_sequence(tmp_path / "flight", 0), write_pack(tmp_path / "a.zip", 0)
    with zipfile.ZipFile(pack) as opened:
        tile = opened.read("2.webp")
    pack.write_bytes(pack.read_bytes().replace(tile, bytes(len(tile))))
    (flight / "00000001.jpg").write_bytes(b"damaged")
    with open_catalogue([flight, pack]) as catalogue:
        (flight / "00000002.jpg").unlink()
        readable = Readable(catalogue, Pictures(8))
        drawn = draw_pictures(readable, 300)
        assert drawn == draw_pictures(readable, 300)
    assert len(set(drawn)) == 12 - 3
    warnings = capsys.readouterr().err
    assert [warnings.count(name) for name in ("00000001.jpg", "00000002.jpg", "2.webp")] == [1, 1, 1]


def test_data_that_is_mostly_unreadable_stops(tmp_path):
    flight = write_sequence(tmp_path / "flight", 0)
    for number in range(2, 7):
        (flight / f"{number:08}.jpg").write_bytes(b"")
    with (
        open_catalogue([flight]) as catalogue,
        pytest.raises(ValueError, match=r"most of the data cannot be read.*jpg"),
    ):
        draw_pictures(Readable(catalogue, Pictures(8)), 100)
