"""Columns of every Arrow type, each with the column that Sluice should make of it."""
import struct
import uuid
from decimal import Decimal as D

import pyarrow as pa

LONG = 'a text of over twelve bytes, żółć'
TEXTS = ['a', None, '', LONG, None, LONG + '!']
BYTES = [b'\xff\0', None, b'', b'\x80' * 20, None, b'z']
LISTS = [[1, None], None, [], [2, 3, 4], None, [5]]
MASK = pa.array([False, True, False, False, True, False])


def among_missing(a, b, c, d):
    return [a, None, b, c, None, d]


def same(values, type):
    return pa.array(values, type), pa.array(values, type)


def becomes(values, type, read_type, change=lambda value: value):
    return pa.array(values, type), pa.array([v if v is None else change(v) for v in values], read_type)


def unions():
    ids = pa.array([5, 2, 7, 5, 2, 5], pa.int8())
    names, codes = ['n', 's', 'nothing'], [5, 2, 7]
    sparse = [pa.array([1, 9, 9, None, 9, 3]), pa.array(['x', 'a', 'x', 'x', 'b', 'x']), pa.nulls(6)]
    dense = [pa.array([1, None, 3]), pa.array(['a', 'b']), pa.nulls(1)]
    read = pa.array([{'n': 1}, {'s': 'a'}, None, None, {'s': 'b'}, {'n': 3}], pa.struct({'n': pa.int64(), 's': pa.string()}))
    yield 'sparse', (pa.UnionArray.from_sparse(ids, sparse, names, codes), read)
    yield 'dense', (pa.UnionArray.from_dense(ids, pa.array([0, 0, 0, 1, 1, 2], pa.int32()), dense, names, codes), read)
    optional = pa.UnionArray.from_sparse(pa.array([0, 1, 0, 1, 1, 0], pa.int8()), [pa.array(range(6)), pa.nulls(6)])
    yield 'optional', (optional, pa.array([0, None, 2, None, None, 5]))


def cases():
    yield 'null', same([None] * 6, pa.null())
    yield 'bool', same(among_missing(True, False, True, True), pa.bool_())
    for bits in 8, 16, 32, 64:
        yield f'int{bits}', same(among_missing(-2 ** (bits - 1), 0, -1, 2 ** (bits - 1) - 1), f'int{bits}')
        yield f'uint{bits}', same(among_missing(0, 1, 2 ** (bits - 1), 2 ** bits - 1), f'uint{bits}')
    floats = among_missing(-1.5, 2 ** -24, 65504.0, float('-inf'))
    yield 'half', (pa.array(floats).cast(pa.float16()), pa.array(floats, pa.float32()))
    yield 'float', same(floats, pa.float32())
    yield 'double', same(floats, pa.float64())
    cents = among_missing(D('-999.99'), D(0), D('0.01'), D('999.99'))
    for type in pa.decimal32(5, 2), pa.decimal64(18, 2), pa.decimal128(7, 2), pa.decimal128(38, 2), pa.decimal256(30, 2):
        yield str(type), becomes(cents, type, pa.decimal128(type.precision, 2))
    yield 'wide', becomes(among_missing(D('-' + '9' * 70 + '.5'), D('0.0'), D('-0.1'), D('1.0')), pa.decimal256(76, 1), pa.string(), str)
    yield 'hundreds', becomes(among_missing(-100, 0, 200, 300), pa.decimal128(5, -2), pa.string(), str)
    ticks = among_missing(0, 1, 86_399, 7)
    moments = among_missing(-2 ** 40, -1, 2 ** 32, 2 ** 53 + 1)
    yield 'date32', same(among_missing(-719_162, 0, 1, 20_000), pa.date32())
    yield 'date64', becomes(among_missing(-86_400_000, 0, 86_400_000, 864 * 10 ** 9), pa.date64(), pa.date32(), lambda v: v // 86_400_000)
    yield 'seconds', becomes(ticks, pa.time32('s'), pa.time32('ms'), lambda v: v * 1000)
    yield 'timestamp_s', becomes(moments, pa.timestamp('s', '+05:30'), pa.timestamp('ms', '+05:30'), lambda v: v * 1000)
    for type in pa.time32('ms'), pa.time64('us'), pa.time64('ns'):
        yield str(type), same(ticks, type)
    for type in pa.timestamp('ms'), pa.timestamp('us', 'UTC'), pa.timestamp('ns', 'Europe/Paris'):
        yield str(type), same(moments, type)
    yield 'duration', becomes(moments, pa.duration('us'), pa.int64())
    parts = pa.struct({'months': pa.int32(), 'days': pa.int32(), 'nanoseconds': pa.int64()})
    yield 'interval', becomes(among_missing((1, -2, 2 ** 60), (0, 0, 0), (3, 4, -5), (6, 7, 8)), pa.month_day_nano_interval(), parts)
    for type in pa.string(), pa.large_string(), pa.string_view():
        yield str(type), becomes(TEXTS, type, pa.string())
    for type in pa.binary(), pa.large_binary(), pa.binary_view():
        yield str(type), becomes(BYTES, type, pa.binary())
    yield 'fixed_binary', becomes(among_missing(b'abc', b'\0\0\0', b'def', b'ghi'), pa.binary(3), pa.binary())
    ids = among_missing(*(uuid.UUID(int=7 ** power).bytes for power in (1, 20, 30, 45)))
    yield 'uuid', becomes(ids, pa.uuid(), pa.string(), lambda v: str(uuid.UUID(bytes=v)))
    yield 'bool8', (pa.ExtensionArray.from_storage(pa.bool8(), pa.array(among_missing(0, 1, -3, 0), pa.int8())), pa.array(among_missing(False, True, True, False)))
    numbers = pa.list_(pa.int16())
    for make in pa.list_, pa.large_list, pa.list_view, pa.large_list_view:
        yield make.__name__, becomes(LISTS, make(pa.int16()), numbers)
    yield 'fixed_list', becomes(among_missing([1, 2], [None, 3], [4, 5], [6, None]), pa.list_(pa.int16(), 2), numbers)
    overlapping = pa.ListViewArray.from_arrays([3, 0, 1, 1, 0, 2], [2, 5, 0, 3, 1, 1], pa.array(TEXTS))
    yield 'overlapping', (overlapping, pa.array(overlapping.to_pylist(), pa.list_(pa.string())))
    hiding = pa.ListArray.from_arrays(range(7), pa.array(LISTS, numbers), mask=pa.array([True, False] * 3))
    yield 'hiding_list', (hiding, pa.array(hiding.to_pylist(), pa.list_(numbers)))
    hiding = pa.Array.from_buffers(pa.string(), 6, [pa.py_buffer(b'\x2d'), pa.py_buffer(struct.pack('7i', *range(7))), pa.py_buffer(b'abcdef')])
    yield 'hiding_text', (hiding, pa.array(among_missing(*'acdf')))
    yield 'map', same(among_missing([(1, ['a']), (2, None)], [], [(3, [])], [(1, [None])]), pa.map_(pa.int8(), pa.list_(pa.string())))
    inner = [pa.array(TEXTS[::-1]), pa.array(LISTS[::-1], numbers), pa.array([True] * 6), pa.nulls(6)]
    yield 'struct', (pa.StructArray.from_arrays(inner, list('aAbc'), mask=MASK), pa.StructArray.from_arrays(inner, ['a', 'A_2', 'b', 'c'], mask=MASK))
    yield 'empty_struct', becomes(among_missing({}, {}, {}, {}), pa.struct([]), pa.string(), lambda _: '{}')
    yield from unions()
    for index, entries in ('int8', pa.array(TEXTS)), ('uint64', pa.array(moments)), ('int32', pa.array(LISTS, numbers)):
        coded = pa.DictionaryArray.from_arrays(pa.array([3, None, 1, 3, 0, 5], index), entries)
        yield f'dictionary_{index}', (coded, coded.dictionary_decode())
    lists = pa.ListArray.from_arrays([0, 2, 6], pa.array(TEXTS).dictionary_encode())
    twice = pa.DictionaryArray.from_arrays(pa.array(among_missing(1, 0, 0, 1)), lists)
    yield 'dictionary_within', (twice, pa.array(twice.to_pylist(), pa.list_(pa.string())))
    for ends, values in ('int16', ['a', None, LONG]), ('int64', [1.5, 2.5, None]):
        runs = pa.RunEndEncodedArray.from_arrays(pa.array([3, 4, 6], ends), pa.array(values))
        yield f'runs_{ends}', (runs, pa.array(runs.to_pylist()))


written, expected = (pa.table({name: pair[side] for name, pair in cases()}) for side in (0, 1))
