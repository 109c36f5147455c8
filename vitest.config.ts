import { defineConfig } from 'vitest/config'

/** Set by `npm run test:spark`. Its tests share two cores, and some count the cluster's tasks. */
const hasCluster = Boolean(process.env.SLUICE_TEST_SPARK)
const timeout = hasCluster ? 480_000 : 120_000

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: hasCluster ? [] : ['test/spark/**'],
    fileParallelism: !hasCluster,
    testTimeout: timeout,
    hookTimeout: timeout,
    // Node runs the engine's source itself, as its worker threads do.
    server: { deps: { external: [/\/src\/(engine|contract)\//] } },
  },
})
