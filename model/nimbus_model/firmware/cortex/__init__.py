"""The device's watch over itself and its memory."""
