"""Reads what a device has stored, without running it or changing a byte."""
