"""The `pw-siamfc` command: one module for each subcommand."""
