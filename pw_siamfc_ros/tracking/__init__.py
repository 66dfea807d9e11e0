"""Image in, box out. Needs neither ROS nor torch."""
