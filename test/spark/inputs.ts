import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { flightYear } from '../../src/engine/samples/flight-years.ts'
import { posts, POSTS_END } from '../../src/engine/samples/posts.ts'
import { wiki, WIKI_END } from '../../src/engine/samples/wiki.ts'
import { writeRecords } from '../../src/engine/samples/write.ts'
import { newFolder } from '../engine/helpers.ts'

async function generated(names, write, folder = newFolder()) {
  mkdirSync(folder, { recursive: true })
  const paths = names.map((name) => join(folder, name))
  for (const [place, path] of paths.entries()) await write(path, place)
  return paths.map((path) => ({ path }))
}

/** The early years lack columns that the later ones fill. */
export const syntheticFlights = (years, rows, folder?) =>
  generated(
    years.map((year) => `${year}.csv`),
    (path, place) => writeRecords(path, flightYear(years[place], rows, 1), Infinity),
    folder,
  )

export const syntheticSites = () =>
  generated(['a.xml', 'b.xml', 'c.xml'], (path, seed) => writeRecords(path, posts(seed + 1), 1e6, POSTS_END))

export const syntheticWiki = () =>
  generated(['wiki1.xml', 'wiki2.xml'], (path, seed) => writeRecords(path, wiki(seed + 1), 1e6, WIKI_END))
