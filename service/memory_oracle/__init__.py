"""The Memory Oracle service. Its public parts are the command, REST, and the stubs in `v1`."""
