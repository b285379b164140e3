"""What `png_file` writes, Pillow reads back whole."""

import random
from io import BytesIO

import pytest
from PIL import Image

from gm.render import png_file


@pytest.mark.parametrize("size", [(1, 1), (1, 9), (7, 1), (301, 200)])
@pytest.mark.parametrize("colours", [1, 3, 256])
def test_every_pixel_comes_back(size, colours):
    dice = random.Random(0)
    image = Image.frombytes("P", size, bytes(dice.choices(range(colours), k=size[0] * size[1])))
    image.putpalette(dice.randbytes(3 * colours))
    coded = png_file.write(image, 1)
    Image.open(BytesIO(coded)).verify()  # the checksums
    read = Image.open(BytesIO(coded))
    assert read.size == size
    assert read.convert("RGB").tobytes() == image.convert("RGB").tobytes()
