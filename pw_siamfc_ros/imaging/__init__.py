"""Pictures, and what can be measured in them. NumPy and OpenCV only."""
