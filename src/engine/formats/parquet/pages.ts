import type { Encoding, PageHeader } from 'hyparquet'
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js'
import { writePageHeader } from 'hyparquet-writer/src/datapage.js'
import { packBlock } from '../../bytes/blocks.ts'
import type { Allocate } from '../../vectors/recycled.ts'

export interface Page {
  header: Uint8Array
  body: Uint8Array
  /** With the header, as Parquet counts it. */
  unpackedBytes: number
  encoding?: Encoding
}

function page(
  content: Uint8Array,
  details: Omit<PageHeader, 'compressed_page_size' | 'uncompressed_page_size'>,
  allocate?: Allocate,
): Page {
  const body = packBlock('zstd', content, allocate)
  const writer = new ByteWriter(64)
  writePageHeader(writer, {
    ...details,
    uncompressed_page_size: content.length,
    compressed_page_size: body.length,
  })
  return {
    header: writer.getBytes(),
    body,
    unpackedBytes: writer.offset + content.length,
    encoding: details.data_page_header?.encoding,
  }
}

export function dictionaryPage(content: Uint8Array, count: number, allocate?: Allocate): Page {
  return page(
    content,
    {
      type: 'DICTIONARY_PAGE',
      dictionary_page_header: { num_values: count, encoding: 'PLAIN' },
    },
    allocate,
  )
}

export function dataPage(content: Uint8Array, count: number, encoding: Encoding, allocate?: Allocate): Page {
  return page(
    content,
    {
      type: 'DATA_PAGE',
      data_page_header: {
        num_values: count,
        encoding,
        definition_level_encoding: 'RLE',
        repetition_level_encoding: 'RLE',
      },
    },
    allocate,
  )
}
