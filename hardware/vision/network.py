"""The early layers of a pretrained ResNet18, which tell shapes apart. They run in ONNX Runtime, without PyTorch."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from config.errors import UserError

HUB_MODEL, FILE_NAME = "timm/resnet18.a1_in1k", "model.safetensors"
STAGES = ("layer1", "layer2")
MEAN, DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)

log = logging.getLogger(__name__)


def load_network(folder: Path | None, *, fetch: bool) -> "Network | None":
    """From `folder`, or else from the hub's cache on this PC, into which `fetch` downloads it once."""
    if folder:
        if not (folder / FILE_NAME).is_file():
            raise UserError(f"{folder} has no {FILE_NAME}. Copy it there from huggingface.co/{HUB_MODEL}.")
        return Network(folder / FILE_NAME)
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

    path = try_to_load_from_cache(HUB_MODEL, FILE_NAME)
    if not isinstance(path, str) and fetch:
        log.warning("Downloading the image network %s (47 MB) from huggingface.co. This happens once.", HUB_MODEL)
        try:
            # This fails at once on a PC with no internet, where the download would try again for half a minute.
            get_hf_file_metadata(hf_hub_url(HUB_MODEL, FILE_NAME), timeout=constants.HF_HUB_ETAG_TIMEOUT)
            path = hf_hub_download(HUB_MODEL, FILE_NAME)
        except Exception as error:  # Whatever the network's trouble, teaching goes on.
            log.warning("That failed (%s). Without it, more slots will be unknown.", type(error).__name__)
    return Network(Path(path)) if isinstance(path, str) else None


class Network:
    def __init__(self, weights: Path) -> None:
        import onnxruntime
        from safetensors import SafetensorError
        from safetensors.numpy import load_file

        try:
            graph = _Graph(load_file(weights))
        except (SafetensorError, KeyError):
            raise UserError(f"{weights} is not the {FILE_NAME} of {HUB_MODEL}. Download it again.") from None
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 2
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph.model(), options, ["CPUExecutionProvider"])

    def maps(self, patches: NDArray[np.uint8]) -> list[NDArray[np.float32]]:
        """Each stage's output, (patch, channel, y, x), for BGR patches."""
        pixels = ((patches[..., ::-1] / np.float32(255) - MEAN) / DEVIATION).transpose(0, 3, 1, 2)
        return list(self._session.run(None, {"patches": np.ascontiguousarray(pixels)}))


class _Graph:
    def __init__(self, weights: dict[str, NDArray[Any]]) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: dict[str, NDArray[Any]] = {}
        flow = self._node("Relu", self._convolve("patches", "conv1", "bn1", 2))
        flow = self._node("MaxPool", flow, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
        self._outputs = []
        for stage in STAGES:
            flow = self._block(flow, f"{stage}.0", 1 if stage == STAGES[0] else 2)
            flow = self._block(flow, f"{stage}.1", 1)
            self._outputs.append(flow)

    def model(self) -> bytes:
        from onnx import TensorProto, helper, numpy_helper

        def value(name: str) -> Any:
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * 4)

        constants = [numpy_helper.from_array(array, name) for name, array in self._constants.items()]
        graph = helper.make_graph(self._nodes, "early", [value("patches")], list(map(value, self._outputs)), constants)
        model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
        return bytes(model.SerializeToString())

    def _block(self, flow: str, name: str, stride: int) -> str:
        inner = self._node("Relu", self._convolve(flow, f"{name}.conv1", f"{name}.bn1", stride))
        inner = self._convolve(inner, f"{name}.conv2", f"{name}.bn2", 1)
        if stride > 1:
            flow = self._convolve(flow, f"{name}.downsample.0", f"{name}.downsample.1", stride)
        return self._node("Relu", self._node("Add", inner, flow))

    def _convolve(self, flow: str, convolution: str, norm: str, stride: int) -> str:
        kernel = f"{convolution}.weight"
        statistics = [f"{norm}.{name}" for name in ("weight", "bias", "running_mean", "running_var")]
        self._constants |= {name: self._weights[name] for name in (kernel, *statistics)}
        flow = self._node("Conv", flow, kernel, strides=[stride] * 2, pads=[self._weights[kernel].shape[-1] // 2] * 4)
        return self._node("BatchNormalization", flow, *statistics)

    def _node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        from onnx import helper

        self._nodes.append(helper.make_node(kind, inputs, [output := f"{kind}{len(self._nodes)}"], **attributes))
        return output
