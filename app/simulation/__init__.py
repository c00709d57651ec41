"""Stand-ins for people at the simulated table: scripts, simulated trainees and recordings."""
