import { readFileSync } from 'node:fs';

/** The examples of the library's page. Each ends by printing what its last comment says. */
export function libraryExamples() {
  return [...readFileSync('docs/library.md', 'utf8').matchAll(/```js\n([^]*?)```/g)].map(([, code]) => ({
    code,
    prints: /.*\/\/ (.*)\n$/.exec(code)[1],
  }));
}
