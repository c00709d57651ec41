"""The table's height."""
