/** What any log may hold under a usual name, whoever wrote it: ids, the step, errors, stop reasons and token counts. */
import type { StopReason } from '../../core/rollout';
import { stepInName, type Source, type Spoken } from './format';
import { decoded } from './json';
import { withLogprobs } from './messages';
import { ALL_TASKS, ANSWERS, GROUPS, LOGPROBS, ROLLOUTS, STEPS, STOPS, TOKEN_COUNTS, TURNS } from './names';
import {
  at,
  excerpt,
  isBlank,
  isRow,
  toAdvantage,
  toName,
  toNumber,
  toNumbers,
  toScore,
  toText,
  weightedScore,
  type Row,
} from './values';

const isSet = (value: unknown): boolean => !isBlank(value) && typeof value !== 'object';

const keysOfSamples = new WeakMap<Row[], Set<string>>();

/** Most names are in no record, which the records' keys tell at once. */
function namesHeld(sample: Row[], names: string[]): string[] {
  const keys = keysOfSamples.get(sample) ?? new Set<string>();
  if (keys.size === 0) for (const row of sample) for (const key in row) keys.add(key);
  keysOfSamples.set(sample, keys);
  return names.filter((name) => keys.has(name) || keys.has(name.split('.')[0]));
}

/**
 * The first of `names` that the file uses. Its first records decide. Where they use none, later ones are looked
 * at for a name that is there but blank so far, or for any name if it `matters`.
 */
export function fieldAmong(
  names: string[],
  source: Source,
  { test = isSet, matters = false } = {},
): (row: Row) => string | undefined {
  const field = source.learn(`a field like ${names[0]}`, (sample) => {
    const held = namesHeld(sample, names);
    const found = held.find((name) => sample.some((row) => test(at(row, name))));
    const isOpen = (name: string): boolean => sample.some((row) => at(row, name) !== undefined);
    return { found, open: found ? [] : matters ? names : held.filter(isOpen) };
  });
  return (row) => (field.found ??= field.open.find((name) => test(at(row, name))));
}

function valueAmong(...given: Parameters<typeof fieldAmong>): (row: Row) => unknown {
  const nameIn = fieldAmong(...given);
  return (row) => {
    const name = nameIn(row);
    return name === undefined ? undefined : at(row, name);
  };
}

const STOP_WORDS: [RegExp, StopReason][] = [
  [
    /^(abort(ed)?|errored|(has_|infra(structure)?_|env(ironment)?_|sandbox_|api_)?error|exception|cancell?ed|crashed)$/i,
    'service-error',
  ],
  [/^(length|truncated|prompt_too_long|model_length|context_length|max_\w*tokens)$/i, 'truncated'],
  [/^max_(turns|steps|iterations)(_reached)?$/i, 'step-limit'],
];

export function stopOf(word: unknown): StopReason | undefined {
  return typeof word === 'string' ? STOP_WORDS.find(([pattern]) => pattern.test(word))?.[1] : undefined;
}

const NO_ERROR = /^(\[\]|\{\}|-+|no|ok|okay|nil|na|success|pass(ed)?|no[ _]errors?)$/i;
/** The agent's own failure, as against one of the machinery around it. */
const VERDICT =
  /^(wrong|incorrect|mismatch|answer[ _]|(unit[ _])?tests?[ _]failed|assertion|invalid[ _](action|answer|format|move)|format[ _]error|no[ _]answer)/i;

/** What an `error` field says, if it says that something went wrong. A number does so as a flag or an HTTP status. */
export function errorOf(value: unknown): string | undefined {
  if (isBlank(value) || NO_ERROR.test(toText(value).trim())) return undefined;
  const number = toNumber(value);
  if (number !== undefined && number !== 1 && !/^[45]\d\d$/.test(`${number}`)) return undefined;
  const first = Array.isArray(value) ? value[0] : value;
  return excerpt(isRow(first) ? (first.error ?? first.type ?? first.message ?? first) : first, 80);
}

/** A number, a number for each turn or token, or named parts. */
export function rewardIn(value: unknown, name: string, source: Source): Pick<Spoken, 'score' | 'byTurn'> {
  if (typeof value === 'number') return { score: toScore(value) };
  const parts = decoded(value);
  if (!isRow(parts) || Object.keys(parts).length === 0)
    return { score: toScore(value), byTurn: toNumbers(value) };
  const total = ['total', 'reward', 'score', 'value'].find((part) => Object.hasOwn(parts, part));
  if (!source.columns.reward)
    source.remark(
      `"${name}" has named parts, and ${total ? `"${total}"` : 'their sum'} was taken for the reward.`,
      Object.keys(parts)
        .filter((part) => part !== total)
        .slice(0, 4)
        .map((part) => ({ reward: { [`${name}.${part}`]: 1 } })),
    );
  return {
    score: total
      ? toScore(parts[total])
      : weightedScore(Object.entries(parts).map(([part, own]) => [part, own, 1])),
  };
}

/** Fills in what the format's own reader left out of a draft. Undefined is for a row that only pads a batch. */
export function withUsual(source: Source): (draft: Spoken, row: Row) => Spoken | undefined {
  const groupIn = fieldAmong(GROUPS, source, { test: (value) => !isBlank(value) });
  const rolloutIn = fieldAmong(ROLLOUTS, source);
  const isCount = (value: unknown): boolean => toNumber(value) !== undefined;
  const [step, turn, tokens] = [STEPS, TURNS, TOKEN_COUNTS].map((names) =>
    valueAmong(names, source, { test: isCount }),
  );
  const [answer, logprobs] = [ANSWERS, LOGPROBS].map((names) =>
    valueAmong(names, source, { test: (value) => !isBlank(value) }),
  );
  const task = valueAmong(ALL_TASKS, source);
  // A document of one rollout is numbered among its siblings.
  const stepOfFile = source.learn('the step', ({ length }) =>
    stepInName(length === 1 ? source.path.replace(/(^|\/)\d+\.json$/, '$1_') : source.path),
  );
  // A column of other numbers than 0 and 1 measures how far off an answer was.
  const isMeasure = source.learn('errors', (sample) =>
    sample.some((row) => toNumber(row.error) && errorOf(row.error) === undefined),
  );
  const errorIn = ({ error, exception }: Row): string | undefined =>
    (isMeasure && toNumber(error) !== undefined) || (typeof error === 'string' && VERDICT.test(error))
      ? undefined
      : errorOf(error ?? exception);
  return (draft, row) => {
    if (toNumber(row.is_padding ?? row.is_pad)) return padding(source);
    const group = draft.group === undefined ? groupIn(row) : undefined;
    if (group) {
      source.chose({ group });
      draft.group = toName(at(row, group));
      draft.groupField = group;
    }
    draft.task ??= toName(task(row));
    if (draft.group === undefined) draft.answer ??= toName(answer(row));
    draft.step ??= toNumber(step(row)) ?? stepOfFile;
    draft.tokens ??= toNumber(tokens(row));
    draft.advantage ??= toAdvantage(row.advantage ?? row.advantages);

    const field = draft.part ? undefined : rolloutIn(row);
    const rollout = field && toName(at(row, field));
    if (rollout) draft.part = { rollout, index: toNumber(turn(row)), field };

    const said = STOPS.find((name) => stopOf(row[name]));
    draft.stop ??= toNumber(row.truncated ?? row.is_truncated)
      ? 'truncated'
      : (said && stopOf(row[said])) || undefined;
    draft.error ??=
      errorIn(row) ?? (draft.stop === 'service-error' ? `${said} is "${row[said!]}"` : undefined);

    withLogprobs(draft.messages, logprobs(row));
    return draft;
  };
}

export function padding(source: Source): undefined {
  source.remark('Rows that only pad a batch were left out.');
  return undefined;
}

/** Which turn of its rollout a row is, if it says. */
export function turnNumberOf(row: Row): number | undefined {
  return TURNS.map((name) => toNumber(row[name])).find((number) => number !== undefined);
}
