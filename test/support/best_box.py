import numpy as np

from pw_siamfc_ros.imaging.box import Box
from pw_siamfc_ros.imaging.frame import ArrayFrame

GREY = (114.0,) * 3


def best_box(model, first, target, later, expected):
    """Where the model alone, with no tracker around it, finds `first`'s target in `later`."""
    response = model.search(ArrayFrame(later), expected, model.template(ArrayFrame(first), target, GREY), GREY)
    x, y, width, height = response.region.width / len(response.crop) * response.boxes[:, response.scores.argmax()]
    return Box.around(*np.add(response.region.centre, (x, y)), width, height)
