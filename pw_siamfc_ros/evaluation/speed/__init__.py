"""How long a tracker takes."""
