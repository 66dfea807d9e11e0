# Every target. Sent for every frame, and five times a second while there are no frames.

std_msgs/Header header  # as on target/status
uint32 primary_id       # the track that target/* follows; 0 for none

# By track id. One that had to wait for a later frame's turn has the header of the last frame that it was sought in.
TrackerStatus[] targets
