import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Node runs the engine's source itself, as its worker threads do.
    server: { deps: { external: [/\/src\/(engine|contract)\//] } },
  },
})
