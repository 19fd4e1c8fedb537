"""Reads a PNG of 8 bits a channel."""

import struct
import zlib


def predict(kind, left, up, corner):
    nearest = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return [0, left, up, (left + up) // 2, nearest][kind]


def read_png(data):
    """Rows of pixels, from the bottom, as GL counts them."""
    assert data.startswith(b"\x89PNG")
    width, height, bits, colour = struct.unpack_from(">IIBB", data, 16)
    assert bits == 8
    channels, packed, at = {0: 1, 2: 3}[colour], b"", 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if kind == b"IDAT" else b""
        at += size + 12
    raw, stride = zlib.decompress(packed), width * channels + 1
    rows = [bytes(stride - 1 + channels)]
    for y in range(height):
        row, kind = bytearray(channels) + raw[y * stride + 1:(y + 1) * stride], raw[y * stride]
        for i in range(channels, len(row) if kind else 0):
            guess = predict(kind, row[i - channels], rows[-1][i], rows[-1][i - channels])
            row[i] = (row[i] + guess) % 256
        rows.append(row)
    return [[tuple(row[i:i + channels]) for i in range(channels, len(row), channels)]
            for row in rows[:0:-1]]
