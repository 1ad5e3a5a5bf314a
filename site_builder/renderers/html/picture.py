"""A picture as an image in a page, served from a file that is named by its content."""

from site_builder.data.pictures import Picture
from site_builder.renderers.html import assets
from site_builder.renderers.html.markup import markup

SMALLEST = 96  # a smaller bitmap, such as an 8 by 8 digit, is enlarged with its pixels kept sharp


def picture_path(picture: Picture) -> str:
    """Where the picture's file goes in the built site."""
    return f"{assets.FOLDER}/pictures/{picture.file_name}"


def picture_html(
    picture: Picture, url: str, alt: str, height: float | None = None, most_height: int | None = None
) -> str:
    """An image whose room is kept while it loads: as tall as `height`, or else at its own size."""
    is_bitmap = picture.format != "svg"
    if height is None:
        zoom = max(SMALLEST // max(picture.width, picture.height), 1) if is_bitmap else 1
        height = picture.height * zoom
    height = min(height, most_height or height)
    scale = height / picture.height
    size = {"width": max(round(picture.width * scale), 1), "height": round(height)}
    return markup("picture.html", url=url, alt=alt, enlarged=is_bitmap and scale >= 2, **size)
