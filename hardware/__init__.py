"""One contract for each kind of device, with its drivers and simulators."""
