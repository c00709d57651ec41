"""The supervisor's panel."""
