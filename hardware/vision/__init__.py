"""Reading an assembly from pictures."""
