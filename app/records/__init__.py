"""Storage: the event log, people, and files of builds."""
