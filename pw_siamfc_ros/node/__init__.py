"""ROS in and out: the tracker node, a player that stands in for a camera, and the target picker."""
