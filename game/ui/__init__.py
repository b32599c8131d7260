"""The window, its widgets and the screens for play."""
