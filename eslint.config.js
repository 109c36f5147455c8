import js from '@eslint/js'
import vue from 'eslint-plugin-vue'
import { defineConfig, globalIgnores } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

const FOLDERS = ['contract', 'engine', 'main', 'preload', 'renderer', 'cli', 'scripts', 'bench', 'test']
const NODE = '^node:'
const ELECTRON = '^electron$'

/** Lets `files` import only from the `allowed` folders of ours, and from none of the `foreign` runtimes. */
function layer(files, allowed, foreign = []) {
  const closed = FOLDERS.filter((folder) => !allowed.includes(folder))
  const regex = [String.raw`^(\.\.\x2f)+(src\x2f)?(${closed.join('|')})\x2f`, ...foreign].join('|')
  const message = `This code may import only from ${allowed.join(', ')}, and only what its runtime has.`
  return {
    files: [files],
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex, message }] }],
      'no-restricted-syntax': ['error', { selector: `ImportExpression[source.value=/${regex}/]`, message }],
    },
  }
}

export default defineConfig(
  globalIgnores(['out', 'dist', '.cache', 'test-results', 'playwright-report']),
  js.configs.recommended,
  ts.configs.recommended,
  vue.configs['flat/recommended'],
  vue.configs['no-layout-rules'],
  { rules: { eqeqeq: ['error', 'smart'], 'vue/no-v-html': 'error', 'vue/require-default-prop': 'off' } },
  {
    rules: {
      '@typescript-eslint/no-unused-vars': [
        'error',
        { ignoreRestSiblings: true, ignoreUsingDeclarations: true },
      ],
    },
  },
  { ignores: ['src/renderer/**'], languageOptions: { globals: globals.node } },
  {
    files: ['src/renderer/**'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: ts.parser } },
  },
  {
    files: ['test/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'ExpressionStatement > CallExpression[callee.object.name=fc][callee.property.name=assert]',
          message: 'Await it, since it fails by rejecting.',
        },
      ],
    },
  },
  layer('src/contract/**', ['contract'], [NODE, ELECTRON]),
  layer('src/engine/**', ['engine', 'contract'], [ELECTRON]),
  layer('src/main/**', ['main', 'contract']),
  layer('src/main/entries/**', ['main', 'contract', 'engine']),
  // The lock on a workspace has to find it as the engine does.
  layer('src/main/single-window.ts', ['main', 'contract', 'engine']),
  layer('src/preload/**', ['preload', 'contract'], [NODE]),
  layer('src/renderer/**', ['renderer', 'contract'], [NODE, ELECTRON]),
  layer('src/cli/**', ['cli', 'contract', 'engine'], [ELECTRON]),
  // The launcher finds Electron with the same script as the tests.
  layer('src/cli/launch.ts', ['cli', 'contract', 'scripts'], [ELECTRON]),
)
