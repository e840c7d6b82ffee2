import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { fingerprint } from '../../src/ui/shell/results/keys';

vi.mock('../../src/workers/open', () => ({ allowInWorkers() {} }));

// Test files share their modules, so none that holds the mock may stay.
afterAll(() => void vi.resetModules());

beforeEach(() => {
  const items = new Map();
  vi.stubGlobal('localStorage', {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, text) => items.set(key, text),
  });
});

/** A module as another tab has it: its own state, and the same storage. */
function inNewTab<Module>(load: () => Promise<Module>) {
  vi.resetModules();
  return load();
}

test("a result's key changes with any input, and not with the way that it was stored", () => {
  const inputs = (weight, more = {}) => [{ seed: 1, level: 'easy', ...more }, new Float32Array([1, weight])];
  const others = [
    inputs(2),
    inputs(2.000001),
    inputs(2, { seed: '1' }),
    inputs(2, { level: 'hard' }),
    inputs(2).reverse(),
  ];
  expect(new Set(others.map(fingerprint)).size).toBe(5);
  const readBack = [{ level: 'easy', absent: undefined, seed: 1 }, new Float32Array([0, 1, 2]).subarray(1)];
  expect(fingerprint(readBack)).toBe(fingerprint(inputs(2)));
});

test("typing in two tabs by turns keeps each one's estimator, and no pile of older ones", async () => {
  const open = () => inNewTab(() => import('../../src/ui/components/own/store'));
  const tabs = { a: await open(), b: await open() };
  const typed = { a: tabs.a.draft(), b: tabs.b.draft() };
  const template = typed.a;
  for (const name of 'abab')
    for (let key = 0; key < 12; key++) {
      tabs[name].noteTyped(typed[name] + name, typed[name]);
      typed[name] += name;
    }
  const { recent, kept } = (await open()).useOwnCode.getState();
  expect([recent[0], ...kept.filter((code) => code !== template)]).toEqual([typed.b, typed.a]);
});

test("a limit changed in one tab leaves another's prompts", async () => {
  const open = async () => (await inNewTab(() => import('../../src/ui/pages/lab/llm/settings'))).useLlm;
  const [one, other] = [await open(), await open()];
  one.setState(({ prompts }) => ({ prompts: { ...prompts, solve: 'Mine. {rules}' } }));
  other.setState(({ limits }) => ({ limits: { ...limits, retries: 1 } }));
  expect((await open()).getState()).toMatchObject({
    prompts: { solve: 'Mine. {rules}' },
    limits: { retries: 1 },
  });
});
