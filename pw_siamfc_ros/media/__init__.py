"""Videos in and out, and what is drawn on them."""
