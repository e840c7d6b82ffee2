/** The files that the manual's commands expect a reader to have. */
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeBlocks } from './markdown';

const jsonIn = (page: string): string =>
  codeBlocks(readFileSync(page, 'utf8')).find(({ language }) => language === 'json')!.code;

const LOG = [0, 1].map((correct) => ({
  prompt: 'What is 2 + 2?',
  completion: String(3 + correct),
  meta: { task: 'sum' },
  result: { correct, format: 1 },
}));

const TURNS = [0, 1].flatMap((attempt) =>
  [0, 1].map((turn) => ({
    group: 'door',
    attempt,
    observation: `Room ${turn}`,
    action: `Go ${attempt}`,
    events: [{ value: 0 }, { value: attempt * turn }],
  })),
);

const lines = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export function writeInputs(folder: string): void {
  mkdirSync(join(folder, 'rollouts'));
  copyFileSync('public/samples/reward-hack.jsonl.gz', join(folder, 'rollouts/rank-0.jsonl.gz'));
  const files = {
    'questions.jsonl': jsonIn('docs/spader.md'),
    'stories.json': `[${jsonIn('docs/t3.md')}]`,
    'log.jsonl': lines(LOG),
    'rows.jsonl': lines(TURNS),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
}
