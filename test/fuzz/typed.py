"""Writes the sound files of the formats that declare their types, and judges what Sluice made of damaged ones.

It runs after formats/sequencefile-peer.py, in one program.
"""
import datetime
import decimal
import os
import re
import resource
import signal
from pathlib import Path

import fastavro
import openpyxl
import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq

IDS = range(40)


def write_seeds(folder):
    os.chdir(folder)
    column = lambda value, type=None: pa.array([None if id % 7 == 3 else value(id) for id in IDS], type)
    flat = pa.table({
        'id': pa.array([id * id * 7919 for id in IDS]),
        'small': column(lambda id: id % 5 + (id == 20) * 30000, pa.int16()),
        'flag': column(lambda id: id % 3 == 0),
        'score': column(lambda id: id / 7),
        'city': column(lambda id: ['Oslo', 'Lima', 'Zürich'][id % 3]),
        'note': column(lambda id: f'note {id * 977}'),
        'day': column(lambda id: datetime.date(2024, 1, 1) + datetime.timedelta(id)),
        'at': column(lambda id: datetime.datetime(2024, 1, 1, 0, id, 0, 1000 * id)),
    })
    nested = flat.select(['id', 'city'])
    for name, values in {
        'price': column(lambda id: decimal.Decimal(id * 31) / 100, pa.decimal128(12, 2)),
        'total': column(lambda id: decimal.Decimal(id * 10**22), pa.decimal128(30, 2)),
        'raw': column(lambda id: bytes(range(id % 5))),
        'buyer': column(lambda id: {'age': id, 'tags': ['new', None, 'web'][:id % 4]}),
        'counts': column(lambda id: [('a', id), ('b', None)][:id % 3], pa.map_(pa.string(), pa.int32())),
    }.items():
        nested = nested.append_column(name, values)
    rare = pa.table({
        'coded': flat['city'].dictionary_encode(),
        'view': column(lambda id: 'v' * id, pa.string_view()),
        'large': column(lambda id: ['x'] * (id % 3), pa.large_list(pa.large_string())),
        'spans': column(lambda id: [id] * (id % 3), pa.list_view(pa.int8())),
        'pair': pa.array([[id, -id] for id in IDS], pa.list_(pa.int32(), 2)),
        'clock': column(lambda id: datetime.time(id % 24), pa.time64('us')),
        'runs': pa.RunEndEncodedArray.from_arrays([10, 40], ['a', 'b']),
        'either': pa.UnionArray.from_sparse(pa.array([id % 2 for id in IDS], pa.int8()), [pa.array(IDS), column(str)]),
    })

    for name, table, codec in [('flat', flat, 'uncompressed'), ('nested', nested, 'uncompressed')] + [
        (codec, flat, codec) for codec in ['zlib', 'snappy', 'lz4', 'zstd']
    ]:
        orc.write_table(table, f'{name}.orc', compression=codec, dictionary_key_size_threshold=0.5)
    orc.write_table(flat, 'old.orc', file_version='0.11')

    for name, table, new, codec in [
        ('flat', flat, pa.ipc.new_file, None), ('nested', nested, pa.ipc.new_stream, None),
        ('rare', rare, pa.ipc.new_stream, None), ('lz4', nested, pa.ipc.new_file, 'lz4'),
        ('zstd', flat, pa.ipc.new_stream, 'zstd'),
    ]:
        with new(f'{name}.arrow', table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)) as out:
            out.write_table(table, 25)

    deltas = {'id': 'DELTA_BINARY_PACKED', 'note': 'DELTA_BYTE_ARRAY', 'city': 'DELTA_LENGTH_BYTE_ARRAY', 'score': 'BYTE_STREAM_SPLIT'}
    for name, table, options in [
        ('flat', flat, {}), ('nested', nested, {}),
        ('delta', flat, dict(use_dictionary=False, column_encoding=deltas, data_page_version='2.0')),
        ('snappy', flat, dict(compression='snappy')), ('zstd', flat, dict(compression='zstd')),
        ('int96', flat, dict(use_deprecated_int96_timestamps=True)),
    ]:
        pq.write_table(table, f'{name}.parquet', **{'compression': 'none', 'store_schema': False, **options})

    pq.write_table(flat.take(list(reversed(IDS))), 'reversed.parquet')

    types = {
        'id': 'long', 'flag': 'boolean', 'score': 'double', 'note': 'string', 'raw': 'bytes',
        'city': {'type': 'enum', 'name': 'City', 'symbols': ['Oslo', 'Lima']},
        'day': {'type': 'int', 'logicalType': 'date'},
        'price': {'type': 'bytes', 'logicalType': 'decimal', 'precision': 12, 'scale': 2},
        'buyer': {'type': 'record', 'name': 'Buyer', 'fields': [
            {'name': 'age', 'type': 'int'}, {'name': 'tags', 'type': {'type': 'array', 'items': ['null', 'string']}}]},
    }
    schema = {'type': 'record', 'name': 'Order', 'fields': [{'name': name, 'type': ['null', type]} for name, type in types.items()]}
    rows = [{**one, **other, 'city': 'Lima'} for one, other in zip(flat.to_pylist(), nested.to_pylist())]
    for codec in ['null', 'deflate', 'snappy', 'zstandard', 'bzip2', 'xz']:
        with open(f'{codec}.avro', 'wb') as out:
            fastavro.writer(out, schema, rows, codec, 800, sync_marker=SYNC)

    records = [(struct.pack('>q', id * 7919), text(f'value {id} é')) for id in IDS]
    write('plain.seq', ['LongWritable', 'Text'], records, metadata={'origin': 'synthetic'})
    write('records.seq', ['LongWritable', 'Text'], records[:8], 'DefaultCodec')
    for codec in ['DefaultCodec', 'BZip2Codec', 'SnappyCodec', 'Lz4Codec', 'ZStandardCodec']:
        write(f'{codec}.seq', ['LongWritable', 'Text'], records, codec, 25)

    book = openpyxl.Workbook()
    for row in [flat.column_names, *(list(row.values()) for row in flat.to_pylist()[:12])]:
        book.active.append(row)
    book.save('book.xlsx')


def read_arrow(path):
    with open(path, 'rb') as file:
        return (pa.ipc.open_file if file.read(6) == b'ARROW1' else pa.ipc.open_stream)(path).read_all()


def read_avro(path):
    with open(path, 'rb') as file:
        return list(zip(*(row.values() for row in fastavro.reader(file))))


def read_sequence(path):
    classes, records = read(path)
    assert classes == ['LongWritable', 'Text'] and b'sluice' not in Path(path).read_bytes()
    return [[int(value_of('LongWritable', key)) for key, _ in records], [value_of('Text', value) for _, value in records]]


READERS = {
    'orc': orc.read_table, 'arrow': read_arrow, 'avro': read_avro, 'seq': read_sequence,
    'parquet': lambda path: pq.ParquetFile(path).read(use_threads=False),
}


def spelled(value):
    """Names are left out, since Sluice makes them distinct."""
    if isinstance(value, dict):
        return spelled(list(value.values()))
    if isinstance(value, (list, tuple)):
        return [spelled(item) for item in value]
    # Readers differ over a column that is marked as text in only one of Parquet's two ways.
    if isinstance(value, bytes) and value.startswith(b'note '):
        return spelled(value.decode(errors='replace'))
    # A long decimal is read as text.
    if isinstance(value, decimal.Decimal) or isinstance(value, str) and re.fullmatch(r'-?\d+(\.\d+|e-\d+)?', value):
        return repr(decimal.Decimal(value).normalize(decimal.Context(80)))
    return repr(value)


def values_of(column):
    """None where Python has no form for the values, or has another than Sluice's."""
    if isinstance(column, (list, tuple)):
        return spelled(column)
    try:
        return None if re.search('union|struct<>', str(column.type)) else spelled(column.to_pylist())
    except (OverflowError, ValueError, decimal.InvalidOperation):
        return None


def verdict(source, result):
    try:
        theirs = READERS[source.split('.')[-1]](source)
        if isinstance(theirs, pa.Table):
            theirs.validate(full=True)
            theirs = theirs.columns
    except Exception:
        return 'unjudged'
    ours = READERS[result.split('.')[-1]](result)
    if len(theirs) != ours.num_columns and ours.num_rows > 0:
        return f'{ours.num_columns} columns, not {len(theirs)}'
    for name, own, other in zip(ours.column_names, map(values_of, ours.columns), map(values_of, theirs)):
        if None not in (own, other) and own != other:
            return f'{name}: {next((pair for pair in zip(own, other) if pair[0] != pair[1]), (len(own), len(other)))}'
    return 'agreed'


def verdicts(pairs):
    """A damaged file may crash or stall these readers too, so they run in a fork, which is replaced if it dies."""
    found = []
    while len(found) < len(pairs):
        reading, writing = os.pipe()
        if os.fork() == 0:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
            for pair in pairs[len(found):]:
                signal.setitimer(signal.ITIMER_PROF, 3)
                try:
                    said = verdict(*pair)
                except Exception as error:
                    said = f'pyarrow cannot read the result: {error}'
                os.write(writing, (json.dumps(said[:300]) + '\n').encode())
            os._exit(0)
        os.close(writing)
        with open(reading) as lines:
            found += map(json.loads, lines)
        if os.wait()[1] != 0:
            found.append('unjudged')
    return found
