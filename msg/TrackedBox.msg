# A sighting of the target. Predictions and losses are never sent as this message; see TrackerStatus.

std_msgs/Header header  # the image's own
uint32 track_id         # as init_target returned it

# Pixels, from the top-left corner of the top-left pixel.
float64 x
float64 y
float64 width
float64 height

float64 score  # 0 to 1: how likely it is that the box is on the target

uint32 image_width
uint32 image_height
