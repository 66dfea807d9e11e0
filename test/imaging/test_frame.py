import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pw_siamfc_ros.imaging.frame import ArrayFrame, crop_frame
from pw_siamfc_ros.tracking import Box

SIDE, FILL = 32, (0, 0, 255)
# Blue is a pixel's column and green its row, so a crop shows where it was taken.
RULER = ArrayFrame(np.dstack([*np.meshgrid(np.arange(250), np.arange(200)), np.zeros((200, 250))]).astype(np.uint8))
places, sides = st.integers(-300, 300) | st.floats(-300, 300), st.integers(4, 400) | st.floats(4, 400)


@given(places, places, sides)
def test_each_pixel_comes_from_its_place_or_is_filled(x, y, side):
    crop, step = crop_frame(RULER, Box(x, y, side, side), SIDE, FILL), side / SIDE
    xs, ys = np.meshgrid(*(start + (np.arange(SIDE) + 0.5) * step for start in (x, y)))
    depth = np.minimum.reduce([xs, ys, RULER.width - xs, RULER.height - ys])
    assert (crop[depth < -step] == FILL).all()
    tolerance = 1 if depth.min() >= step / 2 else 1 + step / 2  # the frame's edge is put on a whole pixel of the crop
    assert (abs(crop - np.dstack([xs - 0.5, ys - 0.5, 0 * xs]))[depth > step] <= tolerance).all()


def test_grey_bgra_and_mirrored_views_read_as_bgr():
    grey, region = RULER.pixels[..., 0].copy(), Box(10.5, 20, 50, 50)
    expected = ArrayFrame(np.dstack([grey] * 3)).sample(region, (SIDE, SIDE))
    for pixels in (grey, grey[..., None], np.dstack([grey] * 4), np.dstack([grey] * 3)[..., ::-1]):
        np.testing.assert_array_equal(ArrayFrame(pixels).sample(region, (SIDE, SIDE)), expected)
