"""Writes an image that has a palette as a PNG.

Compressing is the largest cost of a result mail. Pillow can write a PNG only with zlib, which takes
over twice as long as libdeflate to make it as small.
"""

import struct
from io import BytesIO

import deflate
from PIL import Image
from PIL.PngImagePlugin import putchunk

SIGNATURE = b"\x89PNG\r\n\x1a\n"
# 8 bits a pixel, a palette, deflate, the usual filters, and no interlacing.
FORM = bytes([8, 3, 0, 0, 0])


def write(image: Image.Image, effort: int) -> bytes:
    """Return the PNG of an image in mode "P". `effort` is libdeflate's level, from 1 to 12."""
    # Each row must begin with the number of its filter. Cropping past the edge adds a 0, for none.
    rows = image.crop((-1, 0, image.width, image.height)).tobytes()
    file = BytesIO()
    file.write(SIGNATURE)
    putchunk(file, b"IHDR", struct.pack(">II", *image.size) + FORM)
    putchunk(file, b"PLTE", bytes(image.getpalette() or ()))
    putchunk(file, b"IDAT", bytes(deflate.zlib_compress(rows, effort)))
    putchunk(file, b"IEND")
    return file.getvalue()
