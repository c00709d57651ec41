"""The application: training rules, records, screens and commands."""
