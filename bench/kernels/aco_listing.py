"""Takes ACO's machine code and constant data from its listing, and points the code at a copy of the data.

ACO finds its constants with s_getpc_b64, and makes a buffer descriptor of that address as it is. Code lies
at a negative address, whose high bits fall on the descriptor's stride and swizzle mode, and the emulator
refuses a swizzled buffer. So the constants get a buffer of their own, and each such s_getpc_b64 becomes a
move from the pair of SGPRs that holds its address. The instructions stay as many, and of the same kinds.
"""
import re
import struct
from dataclasses import dataclass
from typing import Sequence

from corpus import Failure

CONSTANTS_SGPR = 104  # and the next one
MOVE_CONSTANTS = 0xBE800100 | CONSTANTS_SGPR  # s_mov_b64, without its destination
DESTINATION_SHIFT = 16
PADDING_WORDS = 5  # the listing leaves out this many s_code_end, between the code and the constants


@dataclass(frozen=True)
class Code:
    words: Sequence[int]
    constants: bytes


def parse_listing(listing: str) -> Code:
    text, _, data = listing.partition("/* constant data */")
    words: list[int] = []
    latest: list[int] = []
    getpc_words: dict[str, int] = {}  # by the first SGPR of the result, until an offset is added to that
    addresses: list[tuple[int, int]] = []  # the word of each s_getpc_b64, and that of its offset
    for line in text.splitlines():
        if repeats := re.search(r"then repeated (\d+) times", line):
            words += latest * int(repeats[1])
        elif ";" in line:
            latest = [int(word, 16) for word in line.rpartition(";")[2].split()]
            words += latest
            if getpc := re.search(r"s_getpc_b64 s\[(\d+):", line):
                getpc_words[getpc[1]] = len(words) - 1
            elif (add := re.search(r"s_add_(?:co_)?u32 s(\d+),", line)) and add[1] in getpc_words:
                addresses.append((getpc_words.pop(add[1]), len(words) - 1))

    constants = [int(word, 16) for line in data.splitlines() for word in line.split()[1:]]
    if constants and re.search(r"\bs10[45]\b|:10[45]\]", text):
        raise Failure(f"ACO's code leaves s{CONSTANTS_SGPR} no room for the address of its constants")
    for first, literal in addresses:
        offset = 4 * (first + 1 - len(words) - PADDING_WORDS) + words[literal]
        if 0 <= offset < 4 * len(constants):  # any other is the target of a long jump
            words[first] = MOVE_CONSTANTS | words[first] & 0x7F << DESTINATION_SHIFT
            words[literal] = offset
    return Code(words, struct.pack(f"<{len(constants)}I", *constants))
