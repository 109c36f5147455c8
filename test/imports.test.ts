import { globSync, readFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { parse } from 'vue/compiler-sfc'

type Graph = Map<string, string[]>

const SOURCE = resolve(import.meta.dirname, '../src')

function scriptOf(file: string, text: string): string {
  if (!file.endsWith('.vue')) return text
  const { script, scriptSetup } = parse(text, { sourceMap: false }).descriptor
  return [script?.content, scriptSetup?.content].join('\n')
}

/** What loads before the module runs. `import { type A }` does, as only `import type` is erased. */
function loadedBy(statement: ts.Statement): ts.Expression | undefined {
  if (ts.isExportDeclaration(statement)) return statement.isTypeOnly ? undefined : statement.moduleSpecifier
  if (!ts.isImportDeclaration(statement)) return undefined
  const erased = statement.importClause?.phaseModifier === ts.SyntaxKind.TypeKeyword
  return erased ? undefined : statement.moduleSpecifier
}

function importsOf(file: string, text: string): string[] {
  return ts
    .createSourceFile(file, scriptOf(file, text), ts.ScriptTarget.Latest, false, ts.ScriptKind.TS)
    .statements.flatMap((statement) => {
      const name = loadedBy(statement)
      const isOurs = name && ts.isStringLiteral(name) && name.text.startsWith('.')
      return isOurs ? [join(dirname(file), name.text)] : []
    })
}

function cyclesOf(graph: Graph): string[] {
  const cycles: string[] = []
  const seen = new Set<string>()
  const visit = (file: string, trail: string[]): void => {
    const start = trail.indexOf(file)
    if (start >= 0) cycles.push([...trail.slice(start), file].join(' → '))
    if (seen.has(file)) return
    seen.add(file)
    for (const imported of graph.get(file) ?? []) visit(imported, [...trail, file])
  }
  for (const file of graph.keys()) visit(file, [])
  return cycles
}

function graphOf(files: [file: string, text: string][]): Graph {
  return new Map(files.map(([file, text]) => [file, importsOf(file, text)]))
}

test('a cycle is found through components and re-exports, but not through types', () => {
  const graph = graphOf([
    ['a.ts', `import B from './B.vue'; import type { D } from './d.ts';`],
    ['B.vue', `<script setup lang="ts">import { c } from './c.ts';</script>`],
    ['c.ts', `export { c } from './a.ts';`],
    ['d.ts', `import { a } from './a.ts';`],
  ])
  expect(cyclesOf(graph)).toEqual(['a.ts → B.vue → c.ts → a.ts'])
})

test('no module imports itself by way of others', () => {
  const files = globSync('**/*.{ts,vue}', { cwd: SOURCE })
  const graph = graphOf(files.map((file) => [file, readFileSync(join(SOURCE, file), 'utf8')]))
  expect(graph.size).toBeGreaterThan(0)
  expect(cyclesOf(graph)).toEqual([])
})
