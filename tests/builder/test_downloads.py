"""The names of the files that pages fetch."""

import gzip

from glassloom.downloads import Download, compress

CONTENT = b"".join(b"%d " % (number**2) for number in range(5000))


def test_a_name_follows_the_content_whatever_packed_it():
    packed = compress(CONTENT)
    on_another_system = packed[:9] + bytes([packed[9] ^ 0xFC]) + packed[10:]
    ways = {packed, on_another_system, gzip.compress(CONTENT, compresslevel=1)}
    assert len(ways) == 3
    assert len({Download.of("block", way).file for way in ways}) == 1
    assert Download.of("block", compress(CONTENT[::-1])).file != Download.of("block", packed).file
