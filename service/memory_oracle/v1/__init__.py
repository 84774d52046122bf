"""Generated gRPC stubs for `memory_oracle.v1`. Regenerate them with `make stubs`."""
