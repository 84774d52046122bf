"""A front end and a worker: how each is put together, started and stopped."""
