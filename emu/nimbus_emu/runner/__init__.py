"""Drives a target and its stand-ins on one timeline."""
