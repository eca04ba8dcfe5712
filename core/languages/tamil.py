"""Tamil."""

from .base import Language, in_and_out_of_order

LANGUAGE = Language(
    "ta",
    "tam",
    "Tamil",
    script="Tamil",
    examples={
        "order": in_and_out_of_order(
            "குழந்தைகள் மதிய உணவுக்குப் பிறகு தோட்டத்தில் விளையாடுகிறார்கள்.",
            "குழந்தைகள் மதிய பிறகு உணவுக்குப் தோட்டத்தில் விளையாடுகிறார்கள்.",
        ),
    },
)
