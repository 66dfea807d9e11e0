"""What the demo, the soak, the timing and the node's tests share: real processes, and a node to talk to them."""
