"""The formats of archived WAL. Python lacks two of them, whose libraries come with pgBackRest."""

import bz2
import gzip
from ctypes import CDLL, byref, c_char, c_size_t, c_ssize_t, c_void_p
from mmap import MAP_ANONYMOUS, MAP_PRIVATE, mmap

# The largest segment. Only the pages that are written take memory.
ROOM = 1 << 30


def decompress(path: str, data: bytes) -> bytes:
    suffix = path.rpartition(".")[2]
    if suffix == "gz":
        return gzip.decompress(data)
    if suffix == "bz2":
        return bz2.decompress(data)
    if suffix not in ("zst", "lz4"):
        return data
    room = mmap(-1, ROOM, flags=MAP_PRIVATE | MAP_ANONYMOUS)
    out, size = (c_char * ROOM).from_buffer(room), c_size_t(ROOM)
    if suffix == "zst":
        zstd = CDLL("libzstd.so.1").ZSTD_decompress
        zstd.restype = c_ssize_t
        length = zstd(out, size, data, c_size_t(len(data)))
    else:
        lz4, context = CDLL("liblz4.so.1"), c_void_p()
        lz4.LZ4F_createDecompressionContext(byref(context), 100)
        unfinished = lz4.LZ4F_decompress(context, out, byref(size), data, byref(c_size_t(len(data))), None)
        lz4.LZ4F_freeDecompressionContext(context)
        length = -1 if unfinished else size.value
    if length < 0:
        raise OSError(f"{path} is damaged")
    return room[:length]
