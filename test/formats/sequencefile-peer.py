"""A small SequenceFile reader and writer, written from the format's description. Keys and values are bytes."""
import bz2
import gzip
import io
import struct
import zlib

import cramjam
import zstandard

IO = 'org.apache.hadoop.io.'
SYNC = b'0123456789abcdef'


def integer(value):
    return struct.pack('>i', value)


def read_integer(stream):
    return struct.unpack('>i', stream.read(4))[0]


def vint(value):
    if -112 <= value <= 127:
        return struct.pack('b', value)
    size = ((~value if value < 0 else value).bit_length() + 7) // 8
    return struct.pack('b', (-120 if value < 0 else -112) - size) + (~value if value < 0 else value).to_bytes(size, 'big')


def read_length(stream):
    first, = struct.unpack('b', stream.read(1))
    return first if first >= 0 else int.from_bytes(stream.read(-112 - first), 'big')


def text(value):
    data = value.encode() if isinstance(value, str) else value
    return vint(len(data)) + data


def read_text(stream):
    return stream.read(read_length(stream))


def chunked(pack, unpack):
    def pack_all(data):
        chunks = [bytes(pack(data[at:at + 1000])) for at in range(0, len(data), 1000)]
        return integer(len(data)) + b''.join(integer(len(chunk)) + chunk for chunk in chunks)

    def unpack_all(data):
        stream, result = io.BytesIO(data), b''
        while stream.tell() < len(data):
            end = len(result) + read_integer(stream)
            while len(result) < end:
                result += bytes(unpack(stream.read(read_integer(stream)), end - len(result)))
        return result

    return pack_all, unpack_all


CODECS = {
    'DefaultCodec': (zlib.compress, zlib.decompress),
    'GzipCodec': (gzip.compress, gzip.decompress),
    'BZip2Codec': (bz2.compress, bz2.decompress),
    'SnappyCodec': chunked(cramjam.snappy.compress_raw, lambda data, _: cramjam.snappy.decompress_raw(data)),
    'Lz4Codec': chunked(lambda data: cramjam.lz4.compress_block(data, store_size=False), cramjam.lz4.decompress_block),
    'ZStandardCodec': (lambda data: zstandard.compress(data[:3]) + zstandard.compress(data[3:]), zstandard.decompress),
}


def write(path, classes, records, codec=None, block_rows=0, metadata={}):
    pack = CODECS[codec][0] if codec in CODECS else bytes
    parts = [b'SEQ\6', *(text(name if '.' in name else IO + name) for name in classes), bytes([bool(codec), bool(block_rows)])]
    parts += [text(f'{IO}compress.{codec}')] if codec else []
    parts += [integer(len(metadata)), *(text(key) + text(value) for key, value in metadata.items()), SYNC]
    for row in range(0, len(records), block_rows or 1):
        if block_rows:
            block = records[row:row + block_rows]
            parts += [integer(-1), SYNC, vint(len(block))]
            for side in zip(*block):
                parts += [text(pack(b''.join(vint(len(item)) for item in side))), text(pack(b''.join(side)))]
        else:
            key, value = records[row][0], pack(records[row][1])
            parts += [integer(len(key + value)), integer(len(key)), key, value]
            parts += [integer(-1), SYNC] if row % 5 == 4 else []
    with open(path, 'wb') as file:
        file.write(b''.join(parts))


def read(path):
    """The classes and the records of a plain or block-compressed file."""
    with open(path, 'rb') as file:
        data = file.read()
    stream = io.BytesIO(data)
    assert stream.read(4) == b'SEQ\6'
    classes = [read_text(stream).decode().removeprefix(IO) for _ in range(2)]
    is_packed, has_blocks = stream.read(2)
    assert is_packed == has_blocks
    unpack = is_packed and CODECS[read_text(stream).decode().split('.')[-1]][1]
    for _ in range(2 * read_integer(stream)):
        read_text(stream)
    sync, records = stream.read(16), []
    while stream.tell() < len(data):
        length = read_integer(stream)
        if length == -1:
            assert stream.read(16) == sync
        if has_blocks:
            count, sides = read_length(stream), []
            for _ in range(2):
                lengths, contents = (io.BytesIO(unpack(read_text(stream))) for _ in range(2))
                sides.append([contents.read(read_length(lengths)) for _ in range(count)])
                assert not lengths.read() and not contents.read()
            records += zip(*sides)
        elif length >= 0:
            key = stream.read(read_integer(stream))
            records.append((key, stream.read(length - len(key))))
    return classes, records


def value_of(name, data):
    """A Writable as JSON can hold it."""
    if name == 'Text':
        return read_text(io.BytesIO(data)).decode()
    if name in ('NullWritable', 'BytesWritable'):
        return data.hex()
    code = {'Boolean': '?', 'Byte': 'b', 'Short': 'h', 'Int': 'i', 'Long': 'q', 'Float': 'f', 'Double': 'd'}
    return str(struct.unpack('>' + code[name.removesuffix('Writable')], data)[0])
