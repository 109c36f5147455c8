import { shallowReactive } from 'vue'
import type { Column } from '../../contract/columns.ts'
import type { Cell, Position, Range } from '../grid/geometry.ts'
import type { Rows } from './fetch-rows.ts'

/** More than the widest column shows. */
export const CELL_LENGTH = 240
const TILE_ROWS = 200
/** About a window's width. Each further column makes a jump wait longer. */
const TILE_COLUMNS = 16
const MAX_TILES = 120
/** Rows this close to the visible ones are fetched ahead. */
const LOOK_AHEAD = 80

/** A rectangle of cells that is fetched as one. */
export interface Tile {
  key: string
  offset: number
  limit: number
  firstColumn: number
  endColumn: number
}

function tileAt({ row, column }: Position): Tile {
  const offset = row - (row % TILE_ROWS)
  const firstColumn = column - (column % TILE_COLUMNS)
  return {
    key: `${offset}:${firstColumn}`,
    offset,
    limit: TILE_ROWS,
    firstColumn,
    endColumn: firstColumn + TILE_COLUMNS,
  }
}

/** The tiles that a range needs, most urgent first. */
export function tilesFor({ top, bottom, left, right }: Range, rowCount: number): Tile[] {
  const tiles: Tile[] = []
  // The first tile is wanted even before the rows are counted.
  const rows = [top, bottom, bottom + LOOK_AHEAD, top - LOOK_AHEAD].filter(
    (row) => row === 0 || (row > 0 && row < rowCount),
  )
  for (const row of rows) {
    for (let column = left - (left % TILE_COLUMNS); column <= right; column += TILE_COLUMNS) {
      tiles.push(tileAt({ row, column }))
    }
  }
  return tiles
}

export interface RowCache {
  has(tile: Tile): boolean
  add(tile: Tile, rows: Rows): void
  /** Goes by the column and not by its place, since a step may have moved or changed it since. */
  cell(row: number, column: Column): Cell
}

/** The most recently fetched cells of one view. */
export function createRowCache(columns: Column[]): RowCache {
  const places = new Map(columns.map(({ name }, place) => [name, place]))
  const tiles = shallowReactive(new Map<string, Rows>())
  return {
    has: ({ key }) => tiles.has(key),
    add({ key }, rows) {
      if (tiles.size >= MAX_TILES) tiles.delete(tiles.keys().next().value!)
      tiles.set(key, rows)
    },
    cell(row, { name, type }) {
      const column = places.get(name)
      if (column === undefined || columns[column].type.kind !== type.kind) return undefined
      const { key, offset, firstColumn } = tileAt({ row, column })
      return tiles.get(key)?.columns[column - firstColumn][row - offset]
    },
  }
}
