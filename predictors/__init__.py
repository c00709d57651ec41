"""Models that rank the steps a person may take next."""
