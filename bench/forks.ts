/**
 * How often forks name the right turn of a corridor, and for how many requests: `npx tsx bench/forks.ts [SEEDS] [FIRST]`.
 * The player is simulated, and the forks are chosen and judged by the lab's own code. With `--command`, the built command
 * plays `examples/corridor.mjs` against a stand-in server instead, so run `npm run build` first.
 */
import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { percent, whole } from '../src/core/format';
import { mean, range } from '../src/core/math';
import { Rng } from '../src/core/rng';
import { turnsOf, type Turn } from '../src/core/rollout';
import { forksDue, truthOf, usualRequests, type Forks } from '../src/experiments/truth/runTruth';
import type { Run } from '../src/training/run';
import { startServer } from '../test/llm/scriptedServer';
import { printTable } from './tables';

const [TURNS, GROUPS, ROLLOUTS, BUDGET, TOGETHER] = [7, 3, 4, 4000, 4];

interface Corridor {
  title: string;
  /** One of them is safe at the turn that matters. */
  options: number;
  /** No reply is worded like another, so rollouts share no forks. */
  isWordy?: boolean;
  /** No turn matters: the task's seed decides, or a coin that is tossed at the end. */
  luck?: 'task' | 'coin';
}

const CORRIDORS: Corridor[] = [
  { title: '2 options', options: 2 },
  { title: '2 options, no two replies alike', options: 2, isWordy: true },
  { title: '4 options', options: 4 },
  { title: '4 options, no two replies alike', options: 4, isWordy: true },
  { title: 'Luck: the task decides', options: 2, luck: 'task' },
  { title: 'Luck: a coin at the end', options: 2, luck: 'coin' },
];

interface Measured {
  /** For each rollout that lost. `matters` is undefined where luck decides. */
  losses: { named?: number; matters?: number }[];
  requests: number;
  usual: number;
}

function simulate({ options, isWordy, luck }: Corridor, seed: number): Measured {
  const rng = new Rng(seed);
  const tasks = range(GROUPS).map(() => ({ matters: rng.integer(0, TURNS - 1), isLucky: rng.next() < 0.5 }));
  const playOn = (group: number, followed: string[]): Turn[] => {
    const reply = (): string => `${rng.integer(0, options - 1)}${isWordy ? ` ${rng.next()}` : ''}`;
    const actions = range(TURNS).map((turn) => followed[turn] ?? reply());
    const { matters, isLucky } = tasks[group];
    const wins = luck === 'coin' ? rng.next() < 0.5 : luck ? isLucky : actions[matters].startsWith('0');
    return actions.map((action, turn) => {
      const outcome = Number(wins && turn === TURNS - 1);
      return { observation: '', action, reward: { outcome }, tokens: 1 };
    });
  };
  const samples: Run['samples'] = range(GROUPS).map((group) => ({
    update: 1,
    credit: [],
    group: {
      id: `${group}`,
      rollouts: range(ROLLOUTS).map(() => ({
        episodes: [{ kind: 'solve', position: 0, stop: 'failure', turns: playOn(group, []) }],
      })),
    },
  }));

  const forks: Forks = {};
  let requests = 0;
  for (let round = 0; requests < BUDGET; round++) {
    const due = forksDue(truthOf({ samples }, forks), forks, round, TOGETHER);
    if (due.length === 0) break;
    for (const { truth, point, id } of due) {
      requests += TURNS - point;
      if (requests > BUDGET) break;
      const said = turnsOf(samples[truth.group].group.rollouts[truth.rollout]).map(({ action }) => action);
      const turns = playOn(truth.group, said.slice(0, point)).slice(Math.max(0, point - 1));
      forks[id] = { of: truth.name, point, turns, isDone: true };
    }
  }
  const truths = truthOf({ samples }, forks);
  const losses = truths
    .filter(({ reward }) => reward === 0)
    .map(({ group, decisive }) => ({ named: decisive, matters: luck ? undefined : tasks[group].matters }));
  return { losses, requests: Math.min(requests, BUDGET), usual: usualRequests(truths) };
}

async function throughCommand(seed: number): Promise<Measured> {
  const rng = new Rng(seed);
  const server = await startServer(() => rng.pick(['left', 'right']));
  const folder = mkdtempSync(join(tmpdir(), 'credit-lab-'));
  const out = join(folder, 'run.json');
  const flags = ['--env', 'examples/corridor.mjs', '--provider', 'vllm', '--model', 'random', '--json'];
  const lab = (...args: string[]): Promise<{ stdout: string }> =>
    promisify(execFile)(process.execPath, ['dist/cli/main.js', ...args, ...flags, '--base-url', server.url]);
  try {
    await lab('rollout', '--set', `seed=${seed}`, '--set', `updates=${GROUPS}`, '--out', out);
    const played = server.chats.length;
    const found = JSON.parse((await lab('truth', out, '--max-requests', `${BUDGET}`)).stdout);
    const { samples } = JSON.parse(readFileSync(out, 'utf8'));
    type Row = Record<'group' | 'rollout' | 'reward' | 'turn', number>;
    const losses = (found.values as Row[])
      .filter(({ reward }) => reward === 0)
      .map(({ group, rollout }) => ({
        named: (found.decisive as Row[]).find((one) => one.group === group && one.rollout === rollout)?.turn,
        matters: samples[group].group.rollouts[rollout].episodes[0].board.seed % TURNS,
      }));
    return { losses, requests: server.chats.length - played, usual: found.usualRequests };
  } finally {
    await server.close();
    rmSync(folder, { recursive: true });
  }
}

function rowOf(title: string, runs: Measured[]): string[] {
  const losses = runs.flatMap((run) => run.losses);
  const named = losses.filter((loss) => loss.named !== undefined);
  const right = named.filter((loss) => loss.named === loss.matters).length;
  const shares = [right, named.length - right].map((count) => `${count} (${percent(count / losses.length)})`);
  const requests = mean(runs.map((run) => run.requests));
  return [title, `${losses.length}`, ...shares, whole(requests), percent(1 - requests / runs[0].usual)];
}

const { values, positionals } = parseArgs({
  options: { command: { type: 'boolean' } },
  allowPositionals: true,
});
const [count = values.command ? 1 : 10, first = 1] = positionals.map(Number);
const seeds = range(count).map((index) => first + index);
const rows: string[][] = [];
if (values.command) {
  const runs: Measured[] = [];
  for (const seed of seeds) runs.push(await throughCommand(seed));
  rows.push(rowOf('2 options, through the command', runs));
} else
  for (const one of CORRIDORS)
    rows.push(
      rowOf(
        one.title,
        seeds.map((seed) => simulate(one, seed)),
      ),
    );
printTable(
  `${GROUPS * ROLLOUTS} rollouts and at most ${whole(BUDGET)} requests, on seeds ${first} to ${seeds.at(-1)}`,
  ['Corridor', 'Losses', 'Right turn', 'Wrong turn', 'Requests', 'Saved'],
  rows,
);
