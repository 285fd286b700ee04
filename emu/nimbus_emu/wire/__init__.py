"""Connections, HTTP, TLS and timers, free of I/O so that every target can share them."""
