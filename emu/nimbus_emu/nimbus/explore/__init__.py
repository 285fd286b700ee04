"""`explore`: random conversations, and what must hold after each."""
