"""Running devices behind gRPC: in a process of their own, or on another PC."""
