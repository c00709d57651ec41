"""The camera and its detector in a process of their own, behind gRPC."""
