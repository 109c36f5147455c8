import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'electron-vite'

// The oldest runtime that Sluice runs on is Electron 41.
const NODE = 'node24.14'
const CHROME = 'chrome146'

export default defineConfig({
  main: {
    build: {
      target: NODE,
      rolldownOptions: {
        input: {
          index: 'src/main/index.ts',
          query: 'src/main/entries/query.ts',
          job: 'src/main/entries/job.ts',
          cli: 'src/cli/index.ts',
          worker: 'src/engine/threads/worker.ts',
        },
        preserveEntrySignatures: 'exports-only',
        // Flat, because code finds the worker and the process entries beside its own chunk.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    // A sandboxed preload cannot be an ES module.
    build: { target: NODE, rolldownOptions: { output: { format: 'cjs', entryFileNames: '[name].cjs' } } },
  },
  renderer: {
    plugins: [vue({ features: { optionsAPI: false } })],
    // The content security policy refuses inlined assets.
    build: { target: CHROME, assetsInlineLimit: 0, minify: true, chunkSizeWarningLimit: 1000 },
  },
})
