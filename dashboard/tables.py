"""A plain table, for rows that hold badges or whole sentences."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup

from dashboard import ui


def table(heads: Sequence[str], rows: Iterable[Sequence[str]], height: int | None = None) -> None:
    """Cells are `Markup` or plain text. Past `height` pixels the rows scroll."""

    def row(cell: str, cells: Sequence[str]) -> Markup:
        return Markup("<tr>{}</tr>").format(Markup().join(map(Markup(cell).format, cells)))

    head = row("<th>{}</th>", heads) if heads else ""
    body = Markup().join(row("<td>{}</td>", cells) for cells in rows)
    frame = Markup('<div class="gd-rows" style="max-height:{}"><table><thead>{}</thead>{}</table></div>')
    ui.html(frame.format(f"{height}px" if height else "none", head, body))
