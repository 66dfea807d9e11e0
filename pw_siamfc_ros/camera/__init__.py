"""A camera's messages as frames, times and rays. Reads ROS messages by their fields, so it needs no ROS."""
