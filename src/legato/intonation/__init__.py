"""Pitch, prominence, phrases, focus and tune, and how the delivery compares with native readers'."""
