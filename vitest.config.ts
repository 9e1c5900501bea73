import { defineConfig } from "vitest/config";

const project = (name: string, include: string[], more = {}) => ({
  test: { name, include, testTimeout: 300_000, hookTimeout: 300_000, ...more },
});

export default defineConfig({
  test: {
    projects: [
      project("unit", ["test/**/*.test.ts"], { exclude: ["test/{cli,real,browser,package}/**"] }),
      project("command", ["test/cli/**/*.test.ts"]),
      project("real", ["test/real/**/*.test.ts"]),
      // Node 20 has the WebSocket that drives Firefox only behind this flag.
      project("browser", ["test/browser/**/*.test.ts"], { execArgv: ["--experimental-websocket"] }),
      project("package", ["test/package/**/*.test.ts"], { globalSetup: "test/package/install.ts" }),
    ],
  },
});
