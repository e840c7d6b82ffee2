/** A user's own estimator: a plain function over one group. Whoever holds the registry decides whether and where it runs. */
import { InputError } from '../../../core/errors';
import { mean } from '../../../core/math';
import type { Group } from '../../../core/rollout';
import { textSetting } from '../../../core/settings';
import { described, listIn, userTurnOf, type UserTurn } from '../../userTurn';
import { defineEstimator, type Estimator } from '../estimator';
import { checkedNeeds, needsWrittenIn, supplied, type OwnNeed, type Supplied } from '../ownNeeds';
import { discountedReturns } from '../returns';
import { cellOf } from '../table';

export const OWN = 'own';

export interface OwnTurn extends UserTurn, Supplied {
  /** With a critic: its value of what a cut removed, on the last turn kept, and 0 elsewhere. */
  bootstrap?: number;
}

export interface OwnGroup {
  rollouts: { turns: OwnTurn[] }[];
}

/** A user's module, loaded. `advantages` throws an InputError if their function throws or hangs. */
export interface OwnModule {
  needs?: unknown;
  advantages(group: OwnGroup): unknown;
}

type Checked = OwnModule & { needs: OwnNeed[] };

/** The longest that one group may take. */
export const OWN_TIME_LIMIT_MS = 3000;

export const TOO_SLOW = `it took more than ${OWN_TIME_LIMIT_MS / 1000} seconds on one call. Is there an endless loop?`;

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

function ownTurnsOf({ id, rollouts }: Group, index: number, needs: OwnNeed[]): OwnTurn[] {
  let count = 0;
  return rollouts[index].episodes.flatMap(({ turns, position, cut }) =>
    turns.map((turn, at) => {
      count++;
      const where = (): string => `turn ${count} of rollout ${index + 1} in the group "${id}"`;
      const own: OwnTurn = { ...userTurnOf(turn, position), ...supplied(turn, needs, where) };
      // A log's count may take in tokens that it has no numbers for.
      own.tokens = (own.logprobs ?? own.entropies)?.length ?? own.tokens;
      if (needs.includes('critic')) own.bootstrap = at === turns.length - 1 ? (cut?.value ?? 0) : 0;
      return own;
    }),
  );
}

/** One number, or one for each token. */
type Answer = number | number[];

/** The answers by the index of their rollout. An unscored one is not shown to the function. */
function scoreGroup(group: Group, { needs, advantages }: Checked): Map<number, Answer[]> {
  const scored = [...group.rollouts.keys()].filter((index) => group.rollouts[index].unscored === undefined);
  const rollouts = scored.map((index) => ({ turns: ownTurnsOf(group, index, needs) }));
  // Taken now, as the function may change what it is given.
  const due = rollouts.map(({ turns }) => turns.map(({ tokens, mask }) => ({ tokens, mask })));
  const result = scored.length > 0 ? advantages({ rollouts }) : [];
  const refuse = (value: unknown, place: string): never => {
    throw new InputError(`Your estimator returned ${described(value)} ${place}, in the group "${group.id}".`);
  };
  const numberIn = (value: unknown, place: () => string): number =>
    typeof value === 'number' && Number.isFinite(Math.fround(value)) ? value : refuse(value, place());
  if (!Array.isArray(result) || result.length !== scored.length)
    return refuse(result, `where a list of ${scored.length} was due, one for each rollout`);
  const lists = scored.map((index, place): [number, Answer[]] => {
    const [own, turns, rollout] = [listIn(result[place]), due[place], `for rollout ${index + 1}`];
    if (own?.length !== turns.length)
      return refuse(result[place], `${rollout}, which needs a list of ${turns.length}, one for each turn`);
    const answers = turns.map(({ tokens, mask }, at) => {
      const [list, turn] = [listIn(own[at]), (): string => `${rollout}, turn ${at + 1}`];
      if (!list) return numberIn(own[at], turn);
      if (mask === 0) return 0;
      if (list.length !== tokens)
        refuse(list, `${turn()}, which needs one number, or a list of ${tokens} with one for each token`);
      return Array.from(list, (value, token) => numberIn(value, () => `${turn()}, token ${token + 1}`));
    });
    return [index, answers];
  });
  return new Map(lists);
}

/** `load` gives the module for some code, or refuses to. */
export function ownEstimator(load: (code: string) => Promise<OwnModule>): Estimator<typeof options> {
  const modules = new Map<string, Checked>();
  return defineEstimator({
    name: OWN,
    title: 'Your own',
    summary: 'A function of yours, from a group to one number for each turn or token.',
    source: 'You',
    options,
    needs: ['states', 'actions'],
    moreNeeds: ({ code }) => needsWrittenIn(code),

    async prepare({ code }) {
      if (modules.has(code)) return;
      const loaded = await load(code);
      modules.set(code, { ...loaded, needs: checkedNeeds(loaded.needs, code) });
      // Each keystroke in the editor is new code.
      if (modules.size > 32) modules.delete(modules.keys().next().value!);
    },

    compute(table, { code }) {
      const { groups, shape, mask } = table;
      const advantage = new Float64Array(mask.length);
      const byToken = new Map<number, number[]>();
      groups!.forEach((group, g) => {
        for (const [r, answers] of scoreGroup(group, modules.get(code)!)) {
          const cells = group.rollouts[r].episodes.flatMap(({ turns }, e) =>
            turns.map((_, t) => cellOf(shape, g, r, e) + t),
          );
          answers.forEach((answer, turn) => {
            advantage[cells[turn]] = Array.isArray(answer) ? mean(answer) : answer;
            if (Array.isArray(answer)) byToken.set(cells[turn], answer);
          });
        }
      });
      const terms: Record<string, Float64Array> = { result: advantage };
      if (needsWrittenIn(code).includes('critic')) {
        // The critic learns the reward still to come, with no discount.
        const reward = table.reward.map((own, cell) => own + table.bootstrap[cell]);
        terms.return = discountedReturns({ ...table, reward }, 1).values;
      }
      return { advantage, terms, byToken: byToken.size > 0 ? byToken : undefined };
    },

    explain: ({ peers }) => ({
      tex: String.raw`A = f(\text{group})`,
      expression: 'result',
      terms: [
        {
          name: 'result',
          symbol: 'f',
          title: 'Yours',
          meaning:
            'What your function returned for this turn, or the mean of what it gave the turn’s tokens.',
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
