"""The baseline for frames: the same models, one of them moving, in pyqtgraph.opengl. Prints the p99 in ms."""

import time
from pathlib import Path

import numpy as np
import pyqtgraph.opengl as gl
from PySide6.QtGui import QSurfaceFormat
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from assets.catalogue import Catalogue
from assets.meshes import load_mesh
from assets.views import ROLL_DEG
from benchmarks.results import p99_ms
from benchmarks.window import SIZE
from config.product import Part


def item(part: Part, folder: Path) -> gl.GLMeshItem:
    mesh = load_mesh(part, folder if part.model else None, centred=False)
    colours = np.column_stack([mesh.colours, np.ones(len(mesh.colours))])[:, None].repeat(3, axis=1)
    return gl.GLMeshItem(vertexes=mesh.triangles, vertexColors=colours, smooth=False, shader="shaded")


def main() -> None:
    # Four samples for each pixel, as in the table's own pictures.
    surface = QSurfaceFormat()
    surface.setSamples(4)
    QSurfaceFormat.setDefaultFormat(surface)
    application, catalogue = QApplication([]), Catalogue(Path())
    product, folder = catalogue.load(catalogue.default), catalogue.folders[catalogue.default]
    view = gl.GLViewWidget()
    view.setCameraPosition(distance=750, elevation=44, azimuth=-76)
    view.addItem(item(product.base, folder))
    for slot, part in product.slots.items():
        moving = item(product.parts[part], folder)
        moving.translate(*product.step[slot].at_mm)
        moving.rotate(ROLL_DEG[product.step[slot].side], 1, 0, 0)
        view.addItem(moving)
    view.resize(*SIZE)
    view.show()
    QTest.qWaitForWindowExposed(view)  # Until then a repaint does nothing.
    times = []
    for _ in range(70):
        began = time.perf_counter()
        moving.translate(0, 0, 0.5)
        view.repaint()
        application.processEvents()
        times.append(time.perf_counter() - began)
    if not view.isValid():
        raise SystemExit("there is no OpenGL")
    print(p99_ms(times[10:]))


if __name__ == "__main__":
    main()
