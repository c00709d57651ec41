"""What a supervisor asks and does, without a window."""
