import { closeSync, openSync, writeSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { DuckDBInstance } from '@duckdb/node-api'

const CITIES = ['Oslo', 'Lima', 'Pune', 'Oslo', 'Kyiv']

/** Orders 1 to 1,000. Every tenth has no city, and each amount is a hundred times the id. */
export function ordersCsv() {
  const rows = Array.from({ length: 1000 }, (_, index) => {
    const id = index + 1
    const day = new Date(Date.UTC(2021, 0, id)).toISOString().slice(0, 10)
    return `${id},${id % 10 ? CITIES[index % 5] : ''},${id * 100},${day} 23:30:00\n`
  })
  return `order_id,city,amount,placed\n${rows.join('')}`
}

/** Takes far longer to read than a test needs to act: one gzip member, repeated to 20 GB of text. */
export function writeEndlessGzip(path) {
  const member = gzipSync('7,gravel,2021-03-04\n'.repeat(500_000))
  const file = openSync(path, 'w')
  writeSync(file, gzipSync('weight,kind,day\n'))
  for (let copy = 0; copy < 2000; copy++) writeSync(file, member)
  closeSync(file)
  return path
}

/** Runs one statement in DuckDB, and gives its rows as JSON values. */
export async function duckdb(sql) {
  const instance = await DuckDBInstance.create()
  const connection = await instance.connect()
  try {
    return (await connection.runAndReadAll(sql)).getRowsJson()
  } finally {
    connection.closeSync()
    instance.closeSync()
  }
}
