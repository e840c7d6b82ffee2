/** A user's own estimator: a plain function over one group. Whoever holds the registry decides whether and where it runs. */
import { InputError } from '../../../core/errors';
import { turnReward, type Group } from '../../../core/rollout';
import { textSetting } from '../../../core/settings';
import { defineEstimator, type Estimator } from '../estimator';
import { cellOf } from '../table';

export const OWN = 'own';

export interface OwnTurn {
  reward: number;
  parts: Record<string, number>;
  tokens: number;
  state: string | null;
  action: string;
  position: number;
  mask: number;
}

export interface OwnGroup {
  rollouts: { turns: OwnTurn[] }[];
}

/** Calls the user's function, and throws an InputError if that throws or hangs. */
export type OwnRunner = (group: OwnGroup) => unknown;

/** The longest that one group may take. */
export const OWN_TIME_LIMIT_MS = 3000;

export const TOO_SLOW = `it took more than ${OWN_TIME_LIMIT_MS / 1000} seconds on one group. Is there an endless loop?`;

export const NO_FUNCTION =
  'Your estimator must be a module like: export default { name, advantages: (group) => … }';

/** What the user's code threw, with the line of `file` that it came from. */
export function faultOf(thrown: unknown, file: string, what = 'estimator'): InputError {
  const { name, message = String(thrown), stack = '' } = Object(thrown) as Partial<Error>;
  const line = /^:(\d+)/.exec(String(stack).split(file)[1] ?? '')?.[1];
  const cause = name && name !== 'Error' ? `${name}: ${message}` : message;
  return new InputError(`Your ${what} stopped${line ? ` at line ${line}` : ''}: ${cause}`);
}

const options = {
  code: textSetting({
    kind: 'code',
    title: 'Your estimator',
    help: 'The module behind the estimator "own". On the command line, name its file as the estimator instead.',
    longest: 100_000,
    initial: '',
  }),
};

function shown(value: unknown): string {
  if (value instanceof Promise) return 'a promise (it may not be async)';
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === 'object' && value
    ? 'an object'
    : typeof value === 'string'
      ? 'text'
      : String(value);
}

/** The advantages by the index of their rollout. An unscored one is not shown to the function. */
function scoreGroup(group: Group, run: OwnRunner): Map<number, number[]> {
  const scored = [...group.rollouts.entries()].filter(([, { unscored }]) => unscored === undefined);
  const rollouts = scored.map(([, { episodes }]) => ({
    turns: episodes.flatMap(({ turns, position }) =>
      turns.map((turn) => ({
        reward: turnReward(turn),
        parts: { ...turn.reward },
        tokens: turn.tokens,
        state: turn.state ?? null,
        action: turn.action,
        position,
        mask: turn.masked ? 0 : 1,
      })),
    ),
  }));
  const lengths = rollouts.map(({ turns }) => turns.length);
  const result = scored.length > 0 ? run({ rollouts }) : [];
  const refuse = (fault: string): never => {
    throw new InputError(`Your estimator returned ${fault}, in the group "${group.id}".`);
  };
  if (!Array.isArray(result) || result.length !== scored.length)
    return refuse(`${shown(result)} where a list of ${scored.length} was due, one for each rollout`);
  const lists = scored.map(([index], place): [number, number[]] => {
    const own = ArrayBuffer.isView(result[place]) ? Array.from(result[place] as Float64Array) : result[place];
    if (!Array.isArray(own) || own.length !== lengths[place])
      refuse(
        `${shown(own)} for rollout ${index + 1}, which needs a list of ${lengths[place]}, one number for each turn`,
      );
    const bad = (own as number[]).findIndex(
      (value) => typeof value !== 'number' || !Number.isFinite(Math.fround(value)),
    );
    if (bad >= 0) refuse(`${shown(own[bad])} for rollout ${index + 1}, turn ${bad + 1}`);
    return [index, own];
  });
  return new Map(lists);
}

/** `load` gives the runner for some code, or refuses to. */
export function ownEstimator(load: (code: string) => Promise<OwnRunner>): Estimator<typeof options> {
  const runners = new Map<string, OwnRunner>();
  return defineEstimator({
    name: OWN,
    title: 'Your own',
    summary: 'A function of yours, from a group to one number for each turn.',
    source: 'You',
    options,
    needs: ['states', 'actions'],

    async prepare({ code }) {
      if (!runners.has(code)) runners.set(code, await load(code));
      // Each keystroke in the editor is new code.
      if (runners.size > 32) runners.delete(runners.keys().next().value!);
    },

    compute({ groups, shape, mask }, { code }) {
      const advantage = new Float64Array(mask.length);
      groups!.forEach((group, g) => {
        for (const [r, values] of scoreGroup(group, runners.get(code)!)) {
          let turn = 0;
          group.rollouts[r].episodes.forEach(({ turns }, e) =>
            advantage.set(values.slice(turn, (turn += turns.length)), cellOf(shape, g, r, e)),
          );
        }
      });
      return { advantage, terms: { result: advantage } };
    },

    explain: ({ peers }) => ({
      tex: String.raw`A = f(\text{group})`,
      expression: 'result',
      terms: [
        {
          name: 'result',
          symbol: 'f',
          title: 'Yours',
          meaning: 'What your function returned for this turn.',
          sources: peers.flat(),
        },
      ],
    }),
  });
}

/** The built-in one runs nothing. */
export const own = ownEstimator(async () => {
  throw new InputError(
    'This uses an estimator of its own. Such code runs only in the page, once you allow it, or from a file that you name as the estimator.',
  );
});
