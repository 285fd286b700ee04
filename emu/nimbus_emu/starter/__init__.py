"""`init`: a user's own folder of scenarios, and of firmware."""
