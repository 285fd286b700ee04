"""A test harness for Nimbus firmware."""
