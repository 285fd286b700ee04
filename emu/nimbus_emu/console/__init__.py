"""A device's serial output: lines, boots, crashes and backtraces. It knows ESP-IDF's output, and no
firmware's.
"""
