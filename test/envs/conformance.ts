/** Named checks that every environment must pass. Each throws a message that names the likely mistake. */
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import type { FeatureSet } from '../../src/envs/features';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import type { Split, World } from '../../src/envs/contract';
import type { Fixture } from './fixture';

export interface Subject {
  world: World;
  features: FeatureSet[];
  fixture: Fixture;
  holdsOut?: boolean;
}

const SEEDS = range(25);

function demand(condition: boolean, mistake: string) {
  if (!condition) throw new Error(mistake);
}

const taskOf = (world: World, seed: number) => world.createTasks(new Rng(seed), 1, 'train')[0];

/** Uniform random play by the environment's own agent, with everything it saw and did. */
async function playRandomly(world: World, task: unknown, seed: number) {
  const rng = new Rng(seed);
  const game = world.start(task);
  const agent = world.createAgent(game.observe(), [], rng);
  const turns = [];
  for (let turn = 0; turn < world.stepLimit; turn++) {
    const context = { turn, stepLimit: world.stepLimit, mustAnswer: turn === world.stepLimit - 1 };
    const observation = game.observe();
    const snapshot = structuredClone(observation);
    const text =
      (turn === 0 ? world.text.rules(observation) : '') + world.text.observation(observation, context);
    const situation = agent.situation();
    const menus = [];
    const action = agent.act(({ features, candidates, describe, label }) => {
      const rows = candidates.map((candidate) => {
        const row = new Float32Array(features.names.length);
        describe(candidate, row);
        return [...row];
      });
      menus.push({ features, rows, labels: candidates.map(label) });
      return rng.pick(candidates);
    }, context);
    const step = await game.step(action);
    turns.push({ observation, snapshot, text, situation, menus, action, step, board: game.board() });
    if (step.stop) break;
    agent.observe(game.observe());
  }
  return turns;
}

export const CHECKS: Record<string, (subject: Subject) => Promise<void>> = {
  async 'the same seed gives the same play'({ world }) {
    for (const seed of SEEDS) {
      const task = taskOf(world, seed);
      const first = await playRandomly(world, task, seed);
      for (const again of [task, taskOf(world, seed)]) {
        const same = isDeepStrictEqual(first, await playRandomly(world, again, seed));
        demand(same, 'Replay differs: is there unseeded randomness, or does play change the task?');
      }
    }
  },

  async 'other seeds give other tasks'({ world }) {
    const differs = SEEDS.some((seed) => !isDeepStrictEqual(taskOf(world, seed), taskOf(world, 0)));
    demand(differs, 'Every seed gives one task: is the generator ignored?');
  },

  async 'tasks that are called unseen are never trained on'({ world, fixture, holdsOut }) {
    if (!holdsOut) return;
    const { identity = (task) => task } = fixture;
    // With the same seeds, a generator that ignores the split cannot pass by having many tasks.
    const draw = (split: Split, count: number) =>
      range(count).map((seed) => JSON.stringify(identity(world.createTasks(new Rng(seed), 1, split)[0])));
    const trained = new Set(draw('train', 1000));
    demand(!draw('test', 200).some((task) => trained.has(task)), 'A test task is also a training task.');
  },

  async 'observations and boards are lasting plain data'({ world }) {
    for (const seed of SEEDS) {
      for (const { observation, snapshot, board } of await playRandomly(world, taskOf(world, seed), seed)) {
        demand(isDeepStrictEqual(observation, snapshot), 'An observation changed after it was handed out.');
        const json = JSON.stringify(board, (_, value) => {
          const lost = value instanceof Set || value instanceof Map || ArrayBuffer.isView(value);
          demand(
            !lost && (typeof value !== 'number' || Number.isFinite(value)),
            'The board does not survive JSON.',
          );
          return value;
        });
        demand(json !== undefined, 'There is no board.');
      }
    }
  },

  async 'features are declared and finite'({ world, features }) {
    for (const seed of SEEDS) {
      for (const { menus, situation, step } of await playRandomly(world, taskOf(world, seed), seed)) {
        const numbers = [
          step.reward,
          ...Object.values(situation),
          ...menus.flatMap((menu) => menu.rows.flat()),
        ];
        demand(numbers.every(Number.isFinite), 'A feature or reward is not finite.');
        demand(
          menus.every((menu) => menu.rows.length > 0),
          'A menu is empty.',
        );
        demand(
          menus.every((menu) => features.includes(menu.features)),
          'A feature set is not declared.',
        );
      }
    }
  },

  async 'the text interface plays the same game'({ world }) {
    for (const seed of SEEDS) {
      const task = taskOf(world, seed);
      const game = world.start(task);
      for (const { action, step } of await playRandomly(world, task, seed)) {
        const reply = world.text.format(action, game.observe());
        const replayed = await game.step(world.text.parse(reply, game.observe()));
        const same = replayed.stop === step.stop && Math.abs(replayed.reward - step.reward) < 1e-9;
        demand(same, `"${reply}" does not parse back to its action.`);
      }
    }
  },

  async 'hidden state does not reach the features'({ world, fixture }) {
    let compared = 0;
    for (const seed of SEEDS) {
      const task = taskOf(world, seed);
      const twin = fixture.twin(task, new Rng(seed + 1000));
      if (isDeepStrictEqual(task, twin)) continue;
      const [one, other] = [await playRandomly(world, task, seed), await playRandomly(world, twin, seed)];
      for (let turn = 0; turn < one.length && one[turn].text === other[turn]?.text; turn++) {
        const seen = ({ observation, menus, situation }) => [observation, menus, situation];
        demand(isDeepStrictEqual(seen(one[turn]), seen(other[turn])), 'Same text, other features: a leak.');
        compared++;
      }
    }
    demand(compared > 0, 'No twin looked like its task, so nothing was compared.');
  },

  async 'any reply gets an answer'({ world }) {
    const fragment = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom(
        '<answer>',
        '</answer>',
        '<interact>',
        '</interact>',
        '[',
        ']',
        '"',
        '1',
        ' ',
        'constructor',
      ),
    );
    const reply = fc.array(fragment, { maxLength: 8 }).map((parts) => parts.join(''));
    const replies = fc.sample(
      fc.oneof(
        reply,
        reply.map((text) => `<answer>${text}</answer>`),
      ),
      200,
    );
    for (const [seed, text] of replies.entries()) {
      const game = world.start(taskOf(world, seed % SEEDS.length));
      const step = await game.step(world.text.parse(text, game.observe()));
      demand(Number.isFinite(step.reward), `The reply ${JSON.stringify(text)} gave no finite reward.`);
    }
  },

  async 'every task can be won through text'({ world, fixture }) {
    for (const seed of SEEDS) {
      const task = taskOf(world, seed);
      const game = world.start(task);
      const replies = fixture.winningReplies(task);
      let step;
      for (const reply of replies) step = await game.step(world.text.parse(reply, game.observe()));
      demand(
        step?.stop === 'success' && replies.length <= world.stepLimit,
        `Task ${seed} was not won in time.`,
      );
    }
  },
};
