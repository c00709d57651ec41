"""Tools for working on Tablecoach. They are not installed with it."""
