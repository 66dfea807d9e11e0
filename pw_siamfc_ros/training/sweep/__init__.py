"""Precision against time and size, over pruning ratios."""
