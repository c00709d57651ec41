"""Typed settings and product definitions, with their defaults."""
