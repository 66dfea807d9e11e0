"""Pairs, losses and the training loop."""
