"""The `tablecoach` command."""
