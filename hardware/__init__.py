"""One contract for each kind of device, with its drivers and simulators."""

import os

# Left to themselves, ONNX Runtime and the model hub's client report to their makers. This must precede their import.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
