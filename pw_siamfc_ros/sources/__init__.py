"""Videos, folders and bags, as timed frames."""
