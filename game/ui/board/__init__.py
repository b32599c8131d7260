"""A game on show: its boards, overlays and heatmaps."""
