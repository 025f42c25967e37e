"""Take seals and watermarks off a picture of a page, so that OCR reads the print under them."""

import cv2
import numpy as np

# In levels of 255.
_COLOURED, _DARK, _PAPER = 35, 110, 235
_SMALLEST_SEAL, _LARGEST_SEAL = 0.07, 0.6  # In shares of the page's shorter side.
_RIM = 0.75  # So much of the way round a seal is inked.
_INK_SHARE = 0.4  # Of the way from the darkest ink to paper, within which print counts as dark.


def lift_seals(picture: np.ndarray) -> bool:
    """Whitens them in this RGB picture. Other coloured print stays, as a red title or loss does."""
    found = False
    for channel in 0, 2:  # A red seal is pale in the red channel, and black print is not.
        own, rest = (
            picture[..., channel].copy(),
            np.maximum(picture[..., 1], picture[..., 2 - channel]),
        )
        is_coloured = cv2.subtract(own, rest) > _COLOURED
        blots = cv2.dilate(is_coloured.astype(np.uint8), np.ones((9, 9), np.uint8))
        for outline in cv2.findContours(blots, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(outline)
            area = np.s_[y : y + height, x : x + width]
            shares = [side / min(own.shape) for side in (width, height)]
            if min(shares) < _SMALLEST_SEAL or max(shares) > _LARGEST_SEAL:
                continue
            hull = cv2.convexHull(outline) - (x, y)
            rim = cv2.polylines(np.zeros((height, width), np.uint8), [hull], True, 1)
            is_round = 0.68 < cv2.contourArea(hull) / (width * height) < 0.84
            is_over_print = np.mean((own[area] < _DARK) & ~is_coloured[area]) > 0.01
            # A large character has no rim.
            if (is_round or is_over_print) and cv2.dilate(blots[area], None)[rim > 0].mean() > _RIM:
                ink = max(np.percentile(own[area][is_coloured[area]], 30), _DARK)
                picture[area] = np.minimum(own[area] * (255 / ink), 255)[..., None]
                found = True
    return found


class Tones:
    """A page's dark print and its pale print, apart."""

    def __init__(self, grey: np.ndarray) -> None:
        paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((41, 41), np.uint8))
        self._even = cv2.divide(grey, paper, scale=255)  # Without shadows and shading.
        marks = self._even[self._even < _PAPER]
        self._ink = float(np.percentile(marks, 1)) if marks.size else 0
        edge = self._ink + _INK_SHARE * (255 - self._ink)
        self.dark = self.without(edge + 40)
        is_near_dark = cv2.dilate((self._even < edge).astype(np.uint8), np.ones((7, 7), np.uint8))
        self.pale = np.where(is_near_dark, 255, self._even)
        self.has_pale = np.mean(self.pale < _PAPER) > 0.002

    def shade_of(self, outlines: list[np.ndarray]) -> float:
        """How dark the pale print in these outlines gets."""
        within = np.zeros_like(self.pale)
        for outline in outlines:
            cv2.fillConvexPoly(within, outline, 255)
        marks = self.pale[(within > 0) & (self.pale < _PAPER)]
        return float(np.percentile(marks, 5)) if marks.size else 255

    def without(self, shade: float) -> np.ndarray:
        """The page with that shade, and all that is paler, turned white."""
        table = np.interp(np.arange(256), [self._ink, max(shade, self._ink + 1)], [0, 255])
        return cv2.LUT(self._even, table.astype(np.uint8))
