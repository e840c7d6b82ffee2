import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { loadQuestions } from '../../src/cli/questions';
import { presetConfig } from '../../src/training/presets';

const folder = mkdtempSync(join(tmpdir(), 'questions-'));
const [questions, corpus] = ['quest.jsonl', 'corpus.jsonl'].map((name) => join(folder, name));
writeFileSync(questions, '{"query": "a", "docs": ["Io"]}\noops\n{"query": "b", "docs": ["Io"]}\n');
writeFileSync(corpus, '{"title": "Io", "text": "A moon."}\n');
afterAll(() => rmSync(folder, { recursive: true }));

test('--questions and --corpus make a dataset, and what was skipped or is out of reach goes to standard error', async () => {
  const stderr = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const { environment, content } = await loadQuestions({ questions, corpus }, presetConfig('spader-search'));
  expect([environment, content.questions.length, content.passages.length]).toEqual(['search', 2, 1]);
  expect(stderr.mock.calls.flat()).toEqual(
    [
      '2 in all, 0 that a search can find',
      'line 2 of quest.jsonl',
      'shares a word with 2',
      'cannot find 2',
    ].map((part) => expect.stringContaining(part)),
  );
});

test.each([
  ['no corpus', { questions }, 'spader-search', 'Name the corpus with --corpus'],
  ['a corpus alone', { corpus }, 'spader-search', '--corpus needs --questions'],
  ['a missing file', { questions: `${questions}.gone` }, 'spader-search', 'there is no such file'],
  ['another environment', { questions, corpus }, 'cod-lake', 'Try the preset spader-search'],
])('%s is refused', async (_, flags, preset, message) => {
  await expect(loadQuestions(flags, presetConfig(preset))).rejects.toThrow(message);
});
