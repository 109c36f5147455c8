"""Reads files with Spark's own readers. It is given [path, format, schema] for each as JSON, and prints what they hold."""
import json
import sys

from pyspark.sql import SparkSession
from pyspark.sql.functions import col, hex

spark = SparkSession.builder.config('spark.sql.session.timeZone', 'UTC').getOrCreate()


def spelled(value):
    return value.hex() if isinstance(value, (bytes, bytearray)) else value if value is None else str(value)


def read(path, format, schema):
    if format == 'sequencefile':
        return [list(map(spelled, pair)) for pair in spark.sparkContext.sequenceFile(path, minSplits=3).collect()]
    frame = spark.read.load(path, format, schema)
    rows = frame.select([(hex(name) if kind == 'binary' else col(name).cast('string')).alias(name) for name, kind in frame.dtypes]).collect()
    return {name: [kind, *(row[name] for row in rows)] for name, kind in frame.dtypes}


def attempt(job):
    try:
        return read(*job)
    except Exception as error:
        return {'refused': str(error)[:400]}


print(json.dumps([attempt(job) for job in json.loads(sys.argv[1])]))
