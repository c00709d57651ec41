"""Where the panel's parts lie. It fills the table, with the tabs and the tools at the near edge."""

from PySide6.QtCore import QRectF

HEADING = QRectF(14, 38, 924, 42)
CONTENT = QRectF(14, 84, 924, 354)
TOOLS = QRectF(14, 446, 924, 34)
TABS = QRectF(14, 488, 924, 42)
CARD = QRectF(166, 96, 620, 392)
