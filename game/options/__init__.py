"""Settings that describe themselves, their flags, and numbers and mistakes as people type them."""
