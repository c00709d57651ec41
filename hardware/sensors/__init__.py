"""The sensor contract, its drivers and its service."""
