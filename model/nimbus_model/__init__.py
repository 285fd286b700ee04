"""A Python model of the Nimbus board and firmware."""
