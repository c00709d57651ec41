"""The panel's pages. Each tab is listed in `desk.TABS`."""
