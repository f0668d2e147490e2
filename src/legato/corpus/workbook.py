"""A spreadsheet's own file, as the CSV that each of its sheets would be saved as."""

import csv
import datetime
import io
from pathlib import Path

from legato.errors import InputError

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")


def read_sheets(path: Path) -> dict[str, str]:
    """By name, and without hidden sheets. A formula gives the value that was saved with it."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            return {
                sheet.name: _as_csv(
                    book.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
                )
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from error
    except CalamineError as error:
        raise InputError(
            f"{path}: this is no spreadsheet, or it is damaged or has a password; save it as “CSV UTF-8”"
        ) from error


def _as_csv(rows: list[list]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(map(_shown, row) for row in rows)
    return text.getvalue()


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # As many digits as a spreadsheet shows, and no ".0".
    return cell.isoformat(" ") if isinstance(cell, datetime.datetime) else str(cell)
