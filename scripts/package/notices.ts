import { existsSync, globSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './names.ts'

interface Library {
  name: string
  version: string
  licence: string
  texts: string[]
}

const LEGAL = /^(licen[cs]e|copying|notice|third[-_]party)/i
const RULE = '='.repeat(100)
const read = (...path: string[]): string => readFileSync(join(...path), 'utf8')

/** Its licence and notices, and those that it passes on in a folder of licences. */
function legalTexts(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => LEGAL.test(name))
    .flatMap((name) =>
      statSync(join(folder, name)).isFile() ? read(folder, name).trim() : legalTexts(join(folder, name)),
    )
}

function libraryIn(folder: string): Library {
  const { name, version, license, licenses, author, repository } = JSON.parse(read(folder, 'package.json'))
  const licence = license ?? licenses?.[0].type
  const texts = legalTexts(folder)
  if (!licence && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`)
  if (texts.length > 0) return { name, version, licence: licence ?? 'see below', texts }

  const inReadme = globSync('[Rr][Ee][Aa][Dd][Mm][Ee]*', { cwd: folder })
    .map(
      (readme) => /^#+ licen[cs]e\s+([^]*Permission is hereby granted[^]*)/im.exec(read(folder, readme))?.[1],
    )
    .find(Boolean)
  const origin = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(', ')
  const stated = `Published under ${licence}, with no licence file of its own. ${origin}`
  return { name, version, licence, texts: [(inReadme ?? stated).trim()] }
}

/** The folders of all packages below `folder`, nested ones included. */
function packageFolders(folder: string): string[] {
  return globSync(['node_modules/[^@.]*/package.json', 'node_modules/@*/*/package.json'], { cwd: folder })
    .map((manifest) => join(folder, manifest, '..'))
    .flatMap((found) => [found, ...packageFolders(found)])
}

function idOf(folder: string): string {
  const { name, version } = JSON.parse(read(folder, 'package.json'))
  return `${name} - ${version}`
}

/** What is in `app`'s node_modules and in its bundles. Texts come from the checkout, which has every file. */
function librariesOf(app: string): Library[] {
  const installed = new Map(packageFolders(ROOT).map((folder) => [idOf(folder), folder]))
  const bundled = globSync('out/*/licences.md', { cwd: app }).flatMap((list) =>
    Array.from(read(app, list).matchAll(/^## (\S+ - \d\S*)/gm), ([, id]) => id),
  )
  const shipped = new Set([...packageFolders(app).map(idOf), ...bundled])
  return [...shipped].sort().map((id) => {
    const folder = installed.get(id)
    if (!folder) throw new Error(`${id} is in the build but is not installed. Run "npm ci".`)
    return id.startsWith('node - ') ? nodeItself(folder) : libraryIn(folder)
  })
}

/** npm's `node` only fetches the program. The package that it fetches has the licences of all that Node is made of. */
function nodeItself(folder: string): Library {
  const fetched = packageFolders(folder).find((found) => existsSync(join(found, 'bin')))
  if (!fetched) throw new Error('The licence of Node was pruned from node_modules. Run "npm rebuild node".')
  return { ...libraryIn(fetched), name: 'Node.js' }
}

/** The notices for the app in the folder `app`, on the Electron whose licence is `electron`. */
export function thirdPartyNotices(app: string, electron: { version: string; text: string }): string {
  const chromium =
    'The licences of Chromium and all else that Electron is made of are in LICENSES.chromium.html.'
  const libraries: Library[] = [
    { name: 'Electron', version: electron.version, licence: 'MIT', texts: [electron.text.trim(), chromium] },
    ...librariesOf(app),
  ]
  const title = ({ name, version, licence }: Library): string => `${name} ${version} (${licence})`
  const byText = Map.groupBy(libraries, ({ texts }) => texts.join('\n\n').replaceAll('\r\n', '\n'))
  return [
    'Sluice includes the following software and fonts, each under its own licence.',
    libraries.map(title).join('\n'),
    ...Array.from(byText, ([text, sharing]) => [RULE, ...sharing.map(title), RULE, '', text].join('\n')),
    '',
  ].join('\n\n')
}
