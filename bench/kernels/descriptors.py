"""Descriptors for ACO's code, as RADV lays them out in a set. The fields are those of the ISA guides."""
from typing import Optional

from .emulate import Texels

BUFFER_BYTES, IMAGE_BYTES, SAMPLER_OFFSET = 16, 32, 48
RAW_BUFFER = 0x30016FAC  # the last word of RADV's descriptor of a storage or uniform buffer

FORMATS = {"r8ui": (5, 1), "rgba8": (42, 4), "rgba16ui": (55, 8), "rgba16f": (57, 8)}  # its code, and bytes
SELECT_XYZW, SELECT_X001 = 0xFAC, 0x204
TYPE_2D, CLAMP_TO_EDGE = 9, 2


def alignment(texels: Optional[Texels]) -> int:
    return IMAGE_BYTES if texels and texels.size else BUFFER_BYTES


def sampler_descriptor(linear: bool) -> bytes:
    clamps = sum(CLAMP_TO_EDGE << 3 * axis for axis in range(3))
    return (clamps | linear << 84 | linear << 86).to_bytes(16, "little")


def descriptor(target: str, address: int, size: int, texels: Optional[Texels]) -> bytes:
    """Of `size` bytes at `address`, which are a plain buffer unless `texels` says more."""
    if texels is None:
        return (address | size << 64 | RAW_BUFFER << 96).to_bytes(BUFFER_BYTES, "little")
    code, stride = FORMATS[texels.format]
    selects = (SELECT_XYZW if texels.format.startswith("rgba") else SELECT_X001) << 96
    if texels.size is None:
        return (address | stride << 48 | size // stride << 64 | selects | code << 108).to_bytes(BUFFER_BYTES,
                                                                                                "little")
    width, height = texels.size
    image = (address >> 8 | code << (52 if target.startswith("gfx11") else 49) | width - 1 << 62 |
             height - 1 << 78 | selects | TYPE_2D << 124)
    if texels.filter is None:
        return image.to_bytes(IMAGE_BYTES, "little")
    return image.to_bytes(SAMPLER_OFFSET, "little") + sampler_descriptor(texels.filter == "linear")
