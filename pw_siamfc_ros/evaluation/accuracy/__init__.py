"""How right a tracker is: trials, their scores, and the report."""
