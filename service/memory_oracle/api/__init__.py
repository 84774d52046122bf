"""What clients see: the requests and answers, the operations, and the two transports."""
