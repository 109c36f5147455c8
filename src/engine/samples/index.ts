import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Sample } from '../../contract/api.ts'
import { SluiceError } from '../../contract/errors.ts'
import { flights } from './flights.ts'
import { posts, POSTS_END } from './posts.ts'
import { wiki, WIKI_END } from './wiki.ts'
import { writeRecords } from './write.ts'

const SEED = 1

const GENERATORS = [
  {
    id: 'synthetic-flights.csv',
    title: 'Flights',
    description: 'A year of synthetic flights as CSV, with delays and missing values.',
    write: (path: string) => writeRecords(path, flights(SEED, 250), 8.5e6),
  },
  {
    id: 'synthetic-posts.xml',
    title: 'Questions and answers',
    description: 'Synthetic posts in the XML layout of a Stack Exchange dump.',
    write: (path: string) => writeRecords(path, posts(SEED, { questionsPerDay: 4 }), 14e6, POSTS_END),
  },
  {
    id: 'synthetic-wiki.xml',
    title: 'Wiki pages',
    description: 'Synthetic pages in the nested XML layout of a Wikipedia dump.',
    write: (path: string) => writeRecords(path, wiki(SEED), 8e6, WIKI_END),
  },
]

export const SAMPLES: Sample[] = GENERATORS.map(({ id, title, description }) => ({ id, title, description }))

export async function createSample(folder: string, id: string): Promise<string> {
  const generator = GENERATORS.find((candidate) => candidate.id === id)
  if (!generator) throw new SluiceError('not-found', `There is no sample called ${id}.`)
  const path = join(folder, id)
  if (existsSync(path)) return path
  await mkdir(folder, { recursive: true })
  await generator.write(path)
  return path
}
