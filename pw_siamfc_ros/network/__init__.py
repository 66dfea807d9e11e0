"""The networks in PyTorch: architectures, channel weighting, ranks, pruning and export."""
