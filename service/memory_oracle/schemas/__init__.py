"""The requests and answers that REST, gRPC and the command line share."""
