import type { Encoding } from 'hyparquet'
import { Encodings, PageTypes } from 'hyparquet/src/constants.js'
import { packBlock } from '../../bytes/blocks.ts'
import type { Allocate } from '../../vectors/recycled.ts'
import { ThriftWriter } from './thrift.ts'

export interface Page {
  header: Uint8Array
  body: Uint8Array
  /** With the header, as Parquet counts it. */
  unpackedBytes: number
  encoding: Encoding
}

const thrift = new ThriftWriter()

function page(
  type: 'DATA_PAGE' | 'DICTIONARY_PAGE',
  content: Uint8Array,
  count: number,
  encoding: Encoding,
  allocate?: Allocate,
): Page {
  const body = packBlock('zstd', content, allocate)
  thrift.length = 0
  thrift.open()
  thrift.i32(1, PageTypes.indexOf(type))
  thrift.i32(2, content.length)
  thrift.i32(3, body.length)
  thrift.open(type === 'DATA_PAGE' ? 5 : 7)
  thrift.i32(1, count)
  thrift.i32(2, Encodings.indexOf(encoding))
  if (type === 'DATA_PAGE') for (const levels of [3, 4]) thrift.i32(levels, Encodings.indexOf('RLE'))
  thrift.close()
  thrift.close()
  return {
    header: new Uint8Array(thrift.written()),
    body,
    unpackedBytes: thrift.length + content.length,
    encoding,
  }
}

export function dictionaryPage(content: Uint8Array, count: number, allocate?: Allocate): Page {
  return page('DICTIONARY_PAGE', content, count, 'PLAIN', allocate)
}

export function dataPage(content: Uint8Array, count: number, encoding: Encoding, allocate?: Allocate): Page {
  return page('DATA_PAGE', content, count, encoding, allocate)
}
