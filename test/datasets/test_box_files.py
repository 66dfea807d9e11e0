import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.datasets.box_files import read_boxes

NUMBER = st.floats(-1e4, 1e4).map(repr) | st.integers(0, 4000).map(str) | st.sampled_from(["NaN", "nan", "NAN"])


@given(
    rows=st.lists(st.tuples(NUMBER, NUMBER, NUMBER, NUMBER), max_size=5),
    separator=st.sampled_from([",", ", ", "\t", " ", "   ", ";"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n", ",\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_every_spelling_reads_the_same(tmp_path_factory, rows, separator, line_end, encoding):
    path = tmp_path_factory.getbasetemp() / "spelling.txt"
    path.write_bytes(line_end.join(map(separator.join, rows)).encode(encoding))
    np.testing.assert_array_equal(read_boxes(path), np.array(rows, float).reshape(-1, 4))


@pytest.mark.parametrize("line", [b"1,2,3", b"1,,2,3,4", b"1,5;2,5;3;4", b"x,y,w,h", b"1,2,inf,4", b"\xff,2,3,4"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "truth.txt").write_bytes(b"1,2,3,4\n\n" + line)
    with pytest.raises(ValueError, match=r"truth\.txt, line 3"):
        read_boxes(tmp_path / "truth.txt")
