"""The two papers' studies, as presets of a sweep."""
