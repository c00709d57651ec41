"""Printable training records."""

import time
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from app.records.database import Database
from app.records.people import Person
from app.records.sign_offs import all_sign_offs
from app.supervision.insight import Insight, Scope
from app.supervision.reports import moment
from app.supervision.skills import Matrix, Skill, day
from app.ui.canvas import plain_font
from app.ui.result import clock
from assets.words import capital
from config.errors import UserError
from config.files import replacing
from config.folders import Realm

DPI, LATEST_BUILDS = 96, 12
STYLE = "th { background: #e8edf2; text-align: left } td { border-bottom: 1px solid #c9d2dc } h3 { margin-top: 22px }"


def write_training_records(path: Path, database: Database, matrix: Matrix, realm: Realm) -> None:
    """A PDF in which each person starts a page."""
    if not matrix.people:
        raise UserError("There is nobody to write a training record for. Add people first.")
    with replacing(path) as draft:
        writer = QPdfWriter(str(draft))
        writer.setResolution(DPI)
        writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        writer.setPageMargins(QMarginsF(20, 18, 20, 18), QPageLayout.Unit.Millimeter)
        writer.setTitle("Training record")
        size, begun = QSizeF(writer.width(), writer.height()), False
        with QPainter(writer) as painter:
            for person in matrix.people:
                document = _document(_html(database, person, matrix.only([person]).skills.values(), realm), size)
                for page in range(document.pageCount()):
                    begun = writer.newPage() if begun else True
                    painter.resetTransform()
                    painter.translate(0, -page * size.height())
                    document.drawContents(painter, QRectF(0, page * size.height(), size.width(), size.height()))
        del writer  # Windows cannot move a file that is still open.


def _document(html: str, size: QSizeF) -> QTextDocument:
    document, font = QTextDocument(), plain_font()
    font.setPixelSize(12)
    document.setDefaultFont(font)
    document.setDefaultStyleSheet(STYLE)
    document.setHtml(f'<body style="color: #000">{html}</body>')
    document.setPageSize(size)
    return document


def _html(database: Database, person: Person, skills: Iterable[Skill], realm: Realm) -> str:
    simulated = '<p style="color: #b00020"><b>SIMULATED. This is from a demonstration, and qualifies nobody.</b></p>'
    parts = [
        simulated * (realm is Realm.SIMULATED),
        f"<p>Training record, as of {moment(time.time())}</p><h1>{escape(person.name)}</h1>",
    ]
    sign_offs = all_sign_offs(database, person.id)
    for _, product, gist, held, stage in skills:
        witness = "checked by the camera" if gist.claimed == gist.passed else "not all checked by the camera"
        facts = [
            ("Qualified", f"Yes, since {day(held.since)}" if held.holds else "No"),
            ("Status", stage.label),
            ("Valid until", day(held.until)),
            ("Tests passed", gist.claimed and f"{day(gist.claimed.time)}, revision {gist.claimed.revision}, {witness}"),
            *(
                (
                    "Signed off" if each.granted else "Withdrawn",
                    f"{day(each.time)}, revision {each.revision}, by {each.supervisor}",
                )
                for each in sign_offs
                if each.product == product.id
            ),
            ("Builds", str(gist.builds)),
        ]
        parts += [
            f"<h3>{escape(capital(product.name))}, revision {product.revision}</h3>",
            _table((), [fact for fact in facts if fact[1]]),
        ]
        if entries := Insight(database, Scope(product.id, person_id=person.id)).entries(0, LATEST_BUILDS):
            rows = [
                (
                    moment(each.time),
                    each.mode or "",
                    each.status,
                    each.duration_s and clock(each.duration_s),
                    "not checked" if each.mistakes is None else each.mistakes,
                )
                for each in entries
            ]
            parts += ["<p></p>", _table(("Latest builds", "Mode", "Outcome", "Time", "Mistakes"), rows)]
    line = "_" * 34
    return "".join(
        [
            *parts,
            "<p>No training yet.</p>" * (len(parts) == 2),
            f"<br><br><br><p>Trainee {line} &nbsp; Supervisor {line}</p>",
        ]
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return (
            "<tr>" + "".join(f"<{tag}>{escape('' if cell is None else str(cell))}</{tag}>" for cell in cells) + "</tr>"
        )

    body = "".join(row("td", cells) for cells in rows)
    return (
        '<table width="100%" cellpadding="4" style="border-collapse: '
        f'collapse">{row("th", header) * bool(header)}{body}</table>'
    )
