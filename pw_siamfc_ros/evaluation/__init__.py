"""How precise, how trustworthy and how fast a tracker is."""
