"""The product editor: one page for each of its sections."""
