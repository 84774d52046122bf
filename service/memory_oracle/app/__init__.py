"""The application layer: every operation, whichever way its request arrived."""
