"""The table's screens. They draw and forward taps; they decide nothing."""
