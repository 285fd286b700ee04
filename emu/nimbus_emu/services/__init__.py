"""The hosts that a device talks to. Each stand-in declares its host and its endpoints, and does
no I/O of its own.
"""
