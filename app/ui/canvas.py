"""Drawing in millimetres."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QImage, QPainter, QPen, QTransform
from PySide6.QtSvg import QSvgRenderer

import assets
from app.ui import theme
from assets.layers import Layer

ASSETS = Path(assets.__file__).parent
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
MIDDLE = Qt.AlignmentFlag.AlignCenter

# Qt sizes fonts in whole pixels, so text is laid out in tenths of a millimetre.
_TENTHS = 10


@dataclass(frozen=True, eq=False)
class Picture:
    """A layer that Qt can draw, and how many of its pixels make a millimetre on the table."""

    layer: Layer
    px_per_mm: float

    @cached_property
    def image(self) -> QImage:
        height, width = self.layer.pixels.shape
        return QImage(self.layer.pixels.data, width, height, QImage.Format.Format_ARGB32_Premultiplied)

    def within(self, size: QSizeF, *, most: float = 1) -> "Picture":
        """Scaled to fit, but enlarged no more than `most` times."""
        own = self.area(QPointF()).size()
        return replace(
            self, px_per_mm=self.px_per_mm / min(most, size.width() / own.width(), size.height() / own.height())
        )

    def area(self, origin: QPointF) -> QRectF:
        layer, scale = self.layer, self.px_per_mm
        corners = QPointF(layer.left, layer.top) / scale, QPointF(layer.right, layer.bottom) / scale
        return QRectF(*corners).translated(origin)


class Canvas:
    def __init__(self, painter: QPainter) -> None:
        self._painter = painter
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)

    def box(self, area: QRectF, colour: QColor, radius: float = theme.RADIUS) -> None:
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(colour)
        self._painter.drawRoundedRect(area, radius, radius)

    def outline(self, area: QRectF, colour: QColor, width: float, radius: float = theme.RADIUS) -> None:
        """A line just inside the area."""
        self._painter.setPen(QPen(colour, width))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        inset = width / 2
        self._painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), radius - inset, radius - inset)

    def line(self, points: Sequence[QPointF], colour: QColor, width: float) -> None:
        self._painter.setPen(QPen(colour, width))
        self._painter.drawPolyline(list(points))

    def text(
        self, area: QRectF, text: str, style: theme.Type, colour: QColor = theme.INK, align: Qt.AlignmentFlag = LEFT
    ) -> None:
        """Plain text that stays within the area: it shrinks a little, or wraps, and only at last is cut short."""
        fitted, text = _fit(text, style, area.width(), area.height())
        self._painter.save()
        self._painter.scale(1 / _TENTHS, 1 / _TENTHS)
        self._painter.setFont(_font(fitted))
        self._painter.setPen(colour)
        tenths = QRectF(area.topLeft() * _TENTHS, area.size() * _TENTHS)
        self._painter.drawText(tenths, align | Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextDontClip, text)
        self._painter.restore()

    def icon(self, name: str, centre: QPointF, size: float, colour: QColor) -> None:
        _icon(name, colour.name()).render(
            self._painter, QRectF(centre.x() - size / 2, centre.y() - size / 2, size, size)
        )

    def caption(
        self,
        area: QRectF,
        icon: str | None,
        text: str,
        style: theme.Type,
        colour: QColor,
        icon_colour: QColor | None = None,
    ) -> None:
        """An icon and the text after it, centred together."""
        size = 1.3 * style.size_mm
        indent = 1.4 * size if icon else 0
        width = min(area.width() - indent, text_width(text, style) + 1.01)
        left = area.center().x() - (indent + width) / 2
        if icon:
            self.icon(icon, QPointF(left + size / 2, area.center().y()), size, icon_colour or colour)
        self.text(QRectF(left + indent, area.top(), width, area.height()), text, style, colour)

    def image(self, area: QRectF, image: QImage) -> None:
        """As large as fits, in the middle of the area."""
        fitted = QRectF(QPointF(), image.size().toSizeF().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
        fitted.moveCenter(area.center())
        self._painter.drawImage(fitted, image)

    def picture(self, picture: Picture, origin: QPointF, opacity: float = 1) -> None:
        painter, area = self._painter, picture.area(origin)
        painter.save()
        painter.setOpacity(opacity)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        device = painter.deviceTransform()
        if abs(device.m11() / picture.px_per_mm - 1) < 0.003:
            # Pixel for pixel, which is sharper and several times quicker.
            ratio = painter.device().devicePixelRatioF()
            corner = painter.worldTransform().map(area.topLeft()) * ratio
            painter.setWorldTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
            painter.drawImage(corner.toPoint(), picture.image)
        else:
            painter.drawImage(area, picture.image)
        painter.restore()


def text_width(text: str, style: theme.Type) -> float:
    return QFontMetricsF(_font(style)).horizontalAdvance(text) / _TENTHS


@lru_cache(maxsize=512)
def _fit(text: str, style: theme.Type, width: float, height: float) -> tuple[theme.Type, str]:
    room = QRectF(0, 0, width * _TENTHS, height * _TENTHS)
    if (
        style.size_mm * 0.8
        < (one_line := style.size_mm * (width - 1) / max(1, text_width(max(text.split("\n"), key=len), style)))
        < style.size_mm
    ):
        style = style._replace(size_mm=math.floor(2 * one_line) / 2)
    for share in (1, 0.92, 0.84, 0.76):
        fitted = style._replace(size_mm=share * style.size_mm)
        metrics = QFontMetricsF(_font(fitted))
        needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
        if needed.width() <= room.width() and needed.height() <= max(room.height(), metrics.height() + 1):
            return fitted, text
    return fitted, metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())


@cache
def _font(style: theme.Type) -> QFont:
    font = plain_font()
    font.setPixelSize(round(style.size_mm * _TENTHS))
    font.setWeight(QFont.Weight.DemiBold if style.bold else QFont.Weight.Normal)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


def plain_font() -> QFont:
    """Left to itself, the font would draw -> as an arrow, and 3x4 with a multiplication sign."""
    font = QFont(font_family())
    font.setFeature(QFont.Tag("calt"), 0)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@cache
def font_family() -> str:
    fonts = [QFontDatabase.addApplicationFont(str(path)) for path in sorted(ASSETS.glob("fonts/*.otf"))]
    return QFontDatabase.applicationFontFamilies(fonts[0])[0]


@cache
def _icon(name: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer((ASSETS / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode()))
