"""Made-up scenes with true boxes, for the demo, tests and benchmarks."""
