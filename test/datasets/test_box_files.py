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


@pytest.mark.parametrize(
    "line", [b"1,2,3", b"1,,2,3,4", b"1,2,3,", b"1,2,3,4,5", b"x,y,w,h", b"1,2,inf,4", b"\xff,2,3,4"]
)
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "truth.txt").write_bytes(b"1,2,3,4\n\n" + line)
    with pytest.raises(ValueError, match=r"truth\.txt, line 3"):
        read_boxes(tmp_path / "truth.txt")


BOXES = [[10.5, 20, 30, 40], [np.nan] * 4, [12, 22, 31, 42]]
PLAIN = "10.5,20,30,40\nnan,nan,nan,nan\n12,22,31,42\n"
CORNERS = "10.5,20,40.5,60\n,,,\n12,22,43,64\n"


def read(tmp_path, text, *frames):
    (tmp_path / "truth.txt").write_text(text)
    return read_boxes(tmp_path / "truth.txt", *frames)


@pytest.mark.parametrize(
    "text",
    [
        "Flight 12 on 3 May 2024\nx,y,w,h\n" + PLAIN,
        "Boat 1,,,\n,,,\nX,Y,Width (px),Height (px)\n" + PLAIN + ",,,\n,,,\n",
        "Ground truth\nfps,30\n" + PLAIN,
        "# by hand\n10.5,20,30,40 # first\n% gone\nN/A,N/A,N/A,N/A\n12,22,31,42\n// end",
        "```csv\n" + PLAIN + "```",
        "x1,y1,x2,y2\n" + CORNERS,
        "x0,y0,x1,y1\n" + CORNERS,
        "Left,Top,Right,Bottom\n" + CORNERS,
        "# boxes as xmin ymin xmax ymax\n" + CORNERS,
        "# x1 y1 x2 y2\n" + CORNERS.replace(",,,", "nan").replace(",", " "),
        "# one x1,y1,x2,y2 for each frame\n" + CORNERS,
        "frame width 320 height 240\n" + PLAIN.replace(",", " "),
        "x1,y1,w,h\n" + PLAIN,
        "x_center,y_center,w,h\n25.5,40,30,40\n#N/A,#N/A,#N/A,#N/A\n27.5,43,31,42",
        "h\tw\ty\tx\n40\t30\t20\t10,5\n\t\t\t\n42\t31\t22\t12",
        "sep=;\nx;y;w;h\n10,5;20;30;40\n;;;\n12;22;31,0;42",
        '"10,5","20","30","40"\n"","","",""\n"12","22","31","42"',
        ",x,y,w,h\n0,10.5,20,30,40\n1,,,,\n2,12,22,31,42",
        "frame,x,y,w,h\n3,12,22,31,42\n1,10.5,20,30,40",
        "Frame ID,bb_left,bb_top,bb_width,bb_height\nimg07.jpg,10.5,20,30,40\nimg09.jpg,12,22,31,42",
        "0 10.5 20 30 40\n1 nan nan nan nan\n2 12 22 31 42",
        "frame,time_s,x,y,width,height,score,state\n0,0,10.5,20,30,40,1,TRACKING\n1,.1,,,,,0,LOST\n2,.2,12,22,31,42,1,LOST",
        "file,width,height,xmin,ymin,xmax,ymax\na b,320,240,10.5,20,40.5,60\nb,320,240,,,,\nc,320,240,12,22,43,64",
        "x,y,w,h,visible\n10.5,20,30,40,1\n11,21,30,40,0\n12,22,31,42,True",
        "[10.5, 20, 30, 40]\nNone\n(12, 22, 31, 42)",
        "10.5,20 30,40\nnan\tnan\tnan\tnan\n12;22;31;42",
        "10.5,20,30,40\n,,,\nnan,nan,nan,nan\n12,22,31,42",
    ],
)
def test_files_as_they_are_really_saved(tmp_path, text):
    np.testing.assert_array_equal(read(tmp_path, text, 3), BOXES)


@pytest.mark.parametrize("text", [",,,\n1,2,3,4\n,,,", "x,y,w,h\n,,,\n1,2,3,4\n,,,", "0,,,,\n1,1,2,3,4\n2,,,,"])
def test_the_target_may_be_absent_at_either_end(tmp_path, text):
    np.testing.assert_array_equal(read(tmp_path, text, 3), [[np.nan] * 4, [1, 2, 3, 4], [np.nan] * 4])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("links,oben,rechts,unten\n" + CORNERS, "line 1.*header must name"),
        ("x,y,w,h\n", "has 0 boxes"),
        ("x,y,w\n" + PLAIN, "header must name"),
        ("x1,y1,x2,y2,x3,y3,x4,y4\n" + "1,2,5,2,5,6,1,6\n" * 3, "header must name"),
        ("10,5,20,5,30,5,40,5\n" * 3, "8 values for 4 columns"),
        ("10,20,30,40,1\n" * 3, "5 values for 4 columns"),
        ("1.200;20;30;40\n" * 3, "1.200 may be a fraction or thousands"),
        ('"1,200",20.5,30,40\n' * 3, "1,200 may be a fraction or thousands"),
        ("frame,x,y,w,h\n1,1,2,3,4\n2,1,2,3,4", "from frame 1 to 2, and there are 3"),
        ("frame,x,y,w,h\n1,1,2,3,4\n999999999999,1,2,3,4", "and there are 3"),
        ("frame,x,y,w,h\n1,1,2,3,4\n1,5,6,7,8\n3,1,2,3,4", "frame 1 has a row already"),
        (",,,\n1,2,3,4\n1,2,3,4\n,,,", "4 boxes for 3 frames"),
        ("0.5,0.5,0.1,0.2\n" * 3, "fractions of the frame"),
        ("900,500,30,40\n" * 3, "outside the 320x240 frames"),
        ("200,150,232,182\n" * 3, "look like corners"),
        ("150,90,182,122\n" * 3, "look like corners"),
        ("20,20,52,52\n50,40,82,72\n80,60,112,92", "look like corners"),
        ("\0".join(PLAIN), "UTF-8"),
    ],
)
def test_what_is_ambiguous_or_implausible_is_named(tmp_path, text, cause):
    with pytest.raises(ValueError, match=rf"truth\.txt.*{cause}"):
        read(tmp_path, text, 3, (320, 240))


@pytest.mark.parametrize(
    "text",
    [
        "280,100,60,40\n300,100,60,40\n315,100,60,40",
        "-20,-10,60,40\n-10,-5,60,40\n0,0,60,40",
        "40,30,290,220\n42,31,290,220\n45,33,290,220",
        "x,y,w,h\n" + "200,150,232,182\n" * 3,
    ],
)
def test_boxes_may_cross_the_border(tmp_path, text):
    np.testing.assert_array_equal(read(tmp_path, text, 3, (320, 240)), read(tmp_path, text))


@given(st.lists(st.text('0123456789,;. \t"#-xywhnaframe', max_size=20), max_size=5))
def test_any_text_gives_boxes_or_a_message(tmp_path_factory, lines):
    try:
        outcome = read(tmp_path_factory.getbasetemp(), "\n".join(lines), 2, (320, 240)).shape
    except ValueError as error:
        outcome = "truth.txt" in str(error)
    assert outcome in ((2, 4), True)
