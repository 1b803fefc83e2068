"""Reads the image in a `data:` URL, within limits. The server fetches nothing."""

import base64
import io

from PIL import Image, ImageOps

from tandem.actors.chat.request import ImagePart
from tandem.actors.errors import BadRequestError, TooLargeError, first_line

MAX_IMAGES = 32  # in one request
MAX_IMAGE_BYTES = 16 * 2**20
MAX_IMAGE_PIXELS = 40_000_000

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def _refusal(message: str) -> BadRequestError:
    return BadRequestError(message, param="messages", code="invalid_image")


def _content(part: ImagePart) -> bytes:
    header, _, payload = part.url.partition(",")
    if not header.lower().startswith("data:") or not header.lower().endswith(";base64"):
        raise _refusal("Send an image itself, as data:image/png;base64,...; this server fetches nothing.")
    if len(payload) * 3 // 4 > MAX_IMAGE_BYTES:
        raise TooLargeError(f"An image may have {MAX_IMAGE_BYTES // 2**20} MiB; send a smaller one.", param="messages")
    try:
        return base64.b64decode(payload + "==")  # some clients leave the padding out
    except ValueError as error:
        raise _refusal(f"An image is not valid base64: {first_line(error)}.") from None


def read_image(part: ImagePart) -> Image.Image:
    too_large = TooLargeError(f"An image may have {MAX_IMAGE_PIXELS:,} pixels; scale it down.", param="messages")
    content = _content(part)
    try:
        image: Image.Image = Image.open(io.BytesIO(content), formats=_FORMATS)
        if image.width * image.height > MAX_IMAGE_PIXELS:
            raise too_large
        if image.mode == "I;16":
            image = image.point(lambda grey: grey / 256)  # `convert` would clip it to white
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise _refusal("An image is damaged, or is not a PNG, JPEG, WebP or GIF.") from None
    # Dropping the transparency would show black words on a clear ground as all black.
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
