import { pythonWith } from '../scripts/python.ts'

/** A Python that has all the peers. */
export const peerPython = (): string =>
  pythonWith(['polars', 'numpy', 'pyarrow', 'lxml', 'fastavro', 'openpyxl', 'cramjam'])
