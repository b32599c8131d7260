"""Folders, whole-or-nothing writes, versions and migrations, and CSV."""
