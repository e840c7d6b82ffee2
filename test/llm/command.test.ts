import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addJobOptions, readJobFlags } from '../../src/cli/jobOptions';
import { presetConfig } from '../../src/training/presets';
import { creditLab } from '../cli/run';
import { startServer } from './scriptedServer';
import { winner } from './winner';

const KEY = 'sk-test-0123456789abcdef';

function jobFrom(flags: string) {
  return readJobFlags(
    addJobOptions(new Command()).exitOverride().parse(flags.split(' '), { from: 'user' }).opts(),
  );
}

test('rollout stops at its budget, resumes from its file, and never shows the key', async () => {
  const folder = await mkdtemp(join(tmpdir(), 'rollout-'));
  const server = await startServer(
    await winner(presetConfig('cod-lake', { updates: 1, 'batch.groups': 1 })),
    { key: KEY },
  );
  onTestFinished(async () => void (await Promise.all([server.close(), rm(folder, { recursive: true })])));
  const [out, prompts] = [join(folder, 'run.json'), join(folder, 'prompts.json')];
  await writeFile(prompts, '\ufeff{ "solve": "Be brief. {rules}" }\r\n');
  const who = ['--provider', 'vllm', '--model', 'scripted', '--base-url', server.url, '--prompts', prompts];

  vi.stubEnv('CREDIT_LAB_API_KEY', KEY);
  const budget = ['--set', 'updates=1', '--max-requests', '6'];
  const first = await creditLab('rollout', 'cod-lake', ...who, ...budget, '--out', out);
  expect(first).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/at most 140 requests.*budget of 6 is spent.*--resume/s),
  });
  expect(server.chats).toHaveLength(6);

  const second = await creditLab('rollout', '--resume', out, ...who, '--json');
  expect(second.status).toBe(0);
  expect(JSON.parse(second.stdout)).toMatchObject({
    player: 'scripted (vLLM)',
    scored: 4,
    spending: { requests: server.chats.length },
    summary: { successByPosition: [1, 1, 1, 1] },
    groups: [{ flat: true }],
  });
  expect(server.chats[0].messages[0].content).toMatch(/^Be brief. Walk/);
  expect(JSON.stringify([first, second, await readFile(out, 'utf8')])).not.toContain(KEY);
});

test("a key goes only to its own provider, and to a judge only on the player's server", async () => {
  for (const name of ['CREDIT_LAB_API_KEY', 'CREDIT_LAB_JUDGE_API_KEY', 'VLLM_API_KEY']) vi.stubEnv(name, '');
  vi.stubEnv('OPENAI_API_KEY', KEY);
  expect((await jobFrom('--provider vllm --model m')).policy.key).toBe('');
  vi.stubEnv('CREDIT_LAB_API_KEY', 'own');
  const judged = '--provider vllm --model m --judge-model j';
  expect((await jobFrom(judged)).judge.key).toBe('own');
  expect((await jobFrom(`${judged} --judge-base-url localhost:9`)).judge.key).toBe('');
  expect((await jobFrom(`${judged} --judge-provider openai`)).judge.key).toBe(KEY);
});

test.each([
  ['--concurrency 0', '--concurrency must be a whole number from 1 to 64.'],
  ['--temperature warm', 'The temperature must be a number from 0 to 2.'],
  ['--judge-provider ollama', 'Name the judge with --judge-model.'],
  ['--prompts package.json', 'It may hold only the texts'],
])('%s is refused', async (flags, message) => {
  await expect(async () => jobFrom(`--provider ollama --model m ${flags}`)).rejects.toThrow(message);
});
