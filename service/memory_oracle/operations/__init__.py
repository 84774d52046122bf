"""Every operation, whichever way its request arrived."""
