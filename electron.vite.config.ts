import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'
import { build, type Plugin } from 'vite'
import { engineIdOf } from './src/engine/cluster/ingest/engine-id.ts'

// The oldest runtime that Sluice runs on is Electron 41.
const NODE = 'node24.14'
const CHROME = 'chrome146'
/** Libraries of many small files that most commands load. Finding each file would slow every start. */
const BUNDLED = ['commander', 'hyparquet', 'hyparquet-writer', 'p-limit', 'picomatch', 'yocto-queue']

/** Each bundle comes with the licences of the libraries in it. */
const LICENCES = { fileName: 'licences.md' }

/** What a conversion loads, in a few files where there would be sixty. Each takes what it imports and no earlier one has. */
const START_CHUNKS = Object.entries({
  basics:
    /src.(contract.(errors|limits|recipe|data-type|columns)|engine.(text.words|columns.limit|jobs.meter|workspace.(disk|fingerprint)))\.ts/,
  threads: /src.(engine.export.threads-ahead|engine.s3.locations|contract.(flights|inspect))\.ts/,
  sources: /src.engine.(ingest.ingest|workspace.durable)\.ts/,
  parquet: /src.engine.ingest.ingest-typed\.ts/,
  scanning: /src.engine.(ingest.ingest-text|threads.tasks)\.ts/,
  converting: /src.engine.export.convert\.ts/,
  space: /src.engine.workspace.(for-conversion|home)\.ts/,
}).map(([name, test], place, all) => ({ name, test, priority: all.length - place }))

/** Importing one of Node's own modules loads all its lazy parts, which would slow the start of every thread. */
const builtinsAsTheyAre: Plugin = {
  name: 'builtins-as-they-are',
  renderChunk: (code) =>
    code.replace(
      /^import (?:\* as )?([\w$]+)?(?:, )?(\{.*\})? from ("node:.*");$/gm,
      (_, whole, parts, name) =>
        [whole, parts?.replaceAll(' as ', ': ')]
          .filter(Boolean)
          .map((names) => `const ${names} = process.getBuiltinModule(${name});`)
          .join(' '),
    ),
}

/**
 * V8 compiles a module's own constants into its hot loops, but not imported ones, nor the `var`s that Vite would make
 * of them. So the worker threads get one file with nothing shared.
 */
const workerInOneFile: Plugin = {
  name: 'worker-in-one-file',
  async writeBundle({ dir }) {
    for (const worker of ['worker', 'typed-worker', 'lines-worker'])
      await build({
        configFile: false,
        logLevel: 'warn',
        plugins: [builtinsAsTheyAre],
        ssr: { noExternal: BUNDLED },
        build: {
          ssr: `src/engine/threads/${worker}.ts`,
          target: NODE,
          outDir: dir,
          emptyOutDir: false,
          rolldownOptions: { output: { topLevelVar: false } },
        },
      })
  },
}

const vuePlugin = (): Plugin => vue({ features: { optionsAPI: false } })

/** The script and styles of exported reports. Browsers load no modules or fonts from `file:`, so each is one file. */
const website: Plugin = {
  name: 'website',
  async writeBundle({ dir }) {
    await build({
      configFile: false,
      logLevel: 'warn',
      plugins: [vuePlugin()],
      define: { 'process.env.NODE_ENV': '"production"' },
      build: {
        outDir: `${dir}/../website`,
        emptyOutDir: true,
        // The last to learn `light-dark()`, which the theme is written in.
        cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
        license: LICENCES,
        lib: {
          entry: 'src/renderer/website/main.ts',
          formats: ['iife'],
          name: 'report',
          fileName: () => 'report.js',
          cssFileName: 'report',
        },
      },
    })
  },
}

export default defineConfig({
  main: {
    plugins: [workerInOneFile, builtinsAsTheyAre],
    define: { SLUICE_ENGINE_ID: JSON.stringify(engineIdOf('.')) },
    build: {
      target: NODE,
      license: LICENCES,
      externalizeDeps: { exclude: BUNDLED },
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          query: 'src/main/entries/query.ts',
          job: 'src/main/entries/job.ts',
          cli: 'src/cli/index.ts',
          executor: 'src/engine/cluster/ingest/executor.ts',
          'scan-worker': 'src/engine/catalog/scan-worker.ts',
          'stat-worker': 'src/engine/catalog/stat-worker.ts',
        },
        preserveEntrySignatures: 'exports-only',
        // Flat, because code finds the worker and the process entries beside its own chunk.
        output: {
          entryFileNames: '[name].js',
          chunkFileNames: '[name]-[hash].js',
          topLevelVar: false,
          codeSplitting: { groups: START_CHUNKS },
        },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { target: NODE, rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [vuePlugin(), website],
    // The content security policy refuses inlined assets.
    build: {
      target: CHROME,
      assetsInlineLimit: 0,
      minify: true,
      chunkSizeWarningLimit: 1000,
      license: LICENCES,
    },
  },
})
