"""Make what was typed into a form, or drawn over a page, a part of that page, in memory."""

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from .page import Box

_UNSHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_SHAPES = (pdfium.FPDF_ANNOT_SQUARE, pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_INK)
_DRAWS_TEXT = re.compile(r"(?<!\(\))(?<!<>)(?<!\(\) )(?<!<> )T[jJ]|\bDo\b")


class TypedValue(NamedTuple):
    """A value that the file leaves it to the viewer to draw."""

    text: str
    box: Box


@contextmanager
def open_form(document: pypdfium2.PdfDocument) -> Iterator[Any]:
    """Through which a field's value is found, wherever in the form's tree it is kept."""
    settings = pdfium.FPDF_FORMFILLINFO(version=1)
    form = pdfium.FPDFDOC_InitFormFillEnvironment(document, settings)
    try:
        yield form
    finally:
        pdfium.FPDFDOC_ExitFormFillEnvironment(form)


def load_flat(
    document: pypdfium2.PdfDocument, form: Any, index: int
) -> tuple[pypdfium2.PdfPage, list[TypedValue]]:
    page, fields, has_bare_shape = document[index], [], False
    if not (count := pdfium.FPDFPage_GetAnnotCount(page)):
        return page, []
    for number in reversed(range(count)):
        annotation = pdfium.FPDFPage_GetAnnot(page, number)
        kind = pdfium.FPDFAnnot_GetSubtype(annotation)
        is_unshown = pdfium.FPDFAnnot_GetFlags(annotation) & _UNSHOWN
        is_field = kind == pdfium.FPDF_ANNOT_WIDGET and not is_unshown
        field = _undrawn(form, annotation) if is_field else None
        has_bare_shape |= kind in _SHAPES and not pdfium.FPDFAnnot_HasKey(annotation, b"AP")
        pdfium.FPDFPage_CloseAnnot(annotation)
        fields += [field] if field else []
        if is_unshown or field:
            pdfium.FPDFPage_RemoveAnnot(page, number)
    if has_bare_shape:  # pdfium gives it a look when it first draws the page.
        page.render(scale=1 / max(page.get_size())).close()
    if pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY) == pdfium.FLATTEN_SUCCESS:
        page.close()
        page = document[index]
    return page, fields[::-1]


def _undrawn(form: Any, widget: Any) -> TypedValue | None:
    normal = pdfium.FPDF_ANNOT_APPEARANCEMODE_NORMAL
    if _DRAWS_TEXT.search(_text(partial(pdfium.FPDFAnnot_GetAP, widget, normal))):
        return None
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget)
    value = _text(partial(pdfium.FPDFAnnot_GetFormFieldValue, form, widget))
    if kind in _CHOICES:
        value = (
            "\n".join(
                _text(partial(pdfium.FPDFAnnot_GetOptionLabel, form, widget, option))
                for option in range(pdfium.FPDFAnnot_GetOptionCount(form, widget))
                if pdfium.FPDFAnnot_IsOptionSelected(form, widget, option)
            )
            or value
        )
    elif kind < 0 and _text(partial(pdfium.FPDFAnnot_GetStringValue, widget, b"FT")) == "Tx":
        # Programs that join PDFs keep the fields and lose the form that lists them.
        value = _text(partial(pdfium.FPDFAnnot_GetStringValue, widget, b"V"))
    elif (
        kind != pdfium.FPDF_FORMFIELD_TEXTFIELD
        or pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return None
    rect = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(widget, rect)
    (left, right), (low, high) = sorted((rect.left, rect.right)), sorted((rect.top, rect.bottom))
    box = Box(left, low, right, high)
    return TypedValue(value, box) if value.strip() and box.area else None


def _text(write: Callable[[Any, int], int]) -> str:
    """pdfium first says how many bytes it needs."""
    buffer = ctypes.create_string_buffer(size := write(None, 0))
    write(ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")
