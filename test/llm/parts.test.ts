import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAddress, readConnection } from '../../src/policies/llm/connection';
import { requestedWait } from '../../src/policies/llm/faults';
import { checkPrompts, DEFAULT_PROMPTS, readNote, solvePrompt } from '../../src/policies/llm/prompts';
import { splitReasoning } from '../../src/policies/llm/reply';
import { fillForm, formsIn } from '../../src/policies/person/forms';
import { presetConfig } from '../../src/training/presets';
import { solutions } from './winner';

test.each([
  ['localhost:8080', 'http://localhost:8080/v1'],
  [' http://127.0.0.1:1234/v1/ ', 'http://127.0.0.1:1234/v1'],
  ['http://gpu.example:8000/v1/chat/completions', 'http://gpu.example:8000/v1'],
  ['models.example/api/v1', 'https://models.example/api/v1'],
])('the address %j reads as %s', (typed, address) => {
  expect(readAddress(typed)).toBe(address);
});

test.each([
  '',
  'ftp://secret.example',
  'http://user:secret@models.example',
  'http://models.example/v1?key=secret',
])('the address %j is refused without being quoted', (typed) => {
  expect(() => readAddress(typed)).toThrow(/^(?!.*secret).*address/);
});

test('a pasted key is trimmed, and one that no header could hold is refused', () => {
  const server = { provider: 'vllm', baseUrl: 'models.example', model: 'm' } as const;
  expect(readConnection({ ...server, key: ' Bearer abc\n' }).key).toBe('abc');
  expect(() => readConnection({ ...server, key: 'abc\u200bdef' })).toThrow(/character/);
});

test.each([
  [{ 'retry-after': '3' }, '', 3000],
  [{ 'retry-after': '3', 'retry-after-ms': '250' }, '', 250],
  [{ 'retry-after': 'Thu, 01 Jan 1970 00:00:05 GMT' }, '', 5000],
  [{}, '{"details":[{"retryDelay": "1.5s"}]}', 1500],
  [{ 'retry-after': 'soon' }, '', undefined],
])('the wait in %j %s is %s ms', (headers, body, wait) => {
  expect(requestedWait(new Headers(headers), body, 0)).toBe(wait);
});

test('nothing between think tags is left in the text', () => {
  fc.assert(
    fc.property(fc.string(), fc.constantFrom('</think>', ''), (thought, close) => {
      expect(splitReasoning(`Go. <think>${thought}${close}`)).toEqual({ text: 'Go.', thoughts: [thought] });
    }),
    { seed: 1 },
  );
});

test.each([
  ['So: <note> a </note>', 'a'],
  ['<note></note>', ''],
  ['<note>a', null],
  ['</note>a<note>', null],
  ['<note>a</note><note>b</note>', null],
])('the note in %j is %j', (reply, note) => {
  expect(readNote(reply)).toBe(note);
});

test('a prompt is filled in once, and must keep its placeholder', () => {
  const prompts = { ...DEFAULT_PROMPTS, solve: '{rules} {other}', note: '{note}' };
  expect(solvePrompt(prompts, '{note}', '$& {rules}')).toBe('{note} {other}\n\n$& {rules}');
  expect(() => checkPrompts({ ...prompts, solve: 'Play.' })).toThrow('The solve prompt must hold {rules}.');
});

test.each([
  ['lake', ['answer']],
  ['alchemy', ['answer']],
  ['terminal', ['answer']],
  ['search', ['search', 'answer']],
  ...['circuits', 'numbers', 'preferences', 'movies', 'puzzles'].map((name) => [
    name,
    ['interact', 'answer'],
  ]),
])('a person playing %s is offered %j', async (environment, tags) => {
  const [{ rules }] = await solutions(
    presetConfig('cod-lake', { environment, updates: 1, 'batch.groups': 1, 'sequence.tasks': 1 }),
  );
  expect(formsIn(rules).map(({ tag }) => tag)).toEqual(tags);
});

test.each([
  ['Nile, Amazon,', '<answer>["Nile","Amazon"]</answer>'],
  ['Washington, D.C.\nParis', '<answer>["Washington, D.C.","Paris"]</answer>'],
  ['["Nile"]', '<answer>["Nile"]</answer>'],
  ['<answer>[]</answer>', '<answer>[]</answer>'],
])('the typed list %j is sent as %s', (typed, reply) => {
  expect(fillForm({ tag: 'answer', example: '', isList: true }, typed)).toBe(reply);
});
