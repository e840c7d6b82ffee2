/** A log written out again, a few groups at a time. */
import { turnsOf } from '../../core/rollout';
import { toCsv, type Cell } from '../report/csv';
import { writeRolloutLines } from '../read/formats/own';
import { TURN_COLUMNS, turnRows } from '../report/turnTable';
import { readingOf } from '../diagnose/measures';
import type { Inspector, Question } from './inspector';
import { scoreGroups, type Pause } from './pass';
import { DEFAULT_SCORING, prepareGroup } from './scoring';

/** The whole log with its edits and cuts made, and with its scoring, so that it opens to the same numbers. */
export async function* rolloutLines(
  { log, registry }: Inspector,
  { side, edits }: Question,
  pause?: Pause,
): AsyncGenerator<string> {
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    name === 'estimator' || value !== (DEFAULT_SCORING.credit as Record<string, unknown>)[name];
  let scoring: unknown =
    side === 'logged' ? side : Object.fromEntries(Object.entries(side.credit).filter(isChanged));
  const source = log.run ? log.format : log.first?.source;
  for await (const chunk of scoreGroups(
    log,
    [...log.groups.keys()],
    { side, edits, pause, isFull: true },
    registry,
  )) {
    yield chunk
      .flatMap(({ index, group: scored }) => {
        // Logged advantages are shown on the rollouts as they were, but the file must still hold the edits.
        const edited =
          side === 'logged'
            ? prepareGroup(scored, DEFAULT_SCORING, edits?.[log.keys[index]], registry)
            : scored;
        // A run's advantages go with its rollouts, as a trainer's would.
        const group = log.run ? structuredClone(edited) : edited;
        const trained = log.run?.samples[index].credit;
        if (trained)
          group.rollouts.forEach((rollout, r) =>
            turnsOf(rollout).forEach((turn, t) => (turn.loggedAdvantage = trained[r][t].advantage)),
          );
        const lines = writeRolloutLines(group, { scoring, source });
        scoring = undefined;
        return lines;
      })
      .join('');
  }
}

export interface TurnTable {
  columns: { name: string; type: 'DOUBLE' | 'INT32' | 'STRING' }[];
  rows: AsyncGenerator<Cell[][]>;
}

/** The turns of the rollouts that the question is about, with the log's own fields and the reward's parts. */
export async function turnTable(inspector: Inspector, question: Question, pause?: Pause): Promise<TurnTable> {
  const { all, groups, matches, catalogue } = await inspector.scope(question, pause);
  const fields = catalogue.slice(catalogue.findIndex(({ name }) => name === 'task') + 1);
  const readers = fields.map(({ name }) => readingOf(name));
  async function* rows(): AsyncGenerator<Cell[][]> {
    for await (const chunk of scoreGroups(
      inspector.log,
      groups.map(({ index }) => index),
      { ...question, pause, isFull: true },
      inspector.registry,
    )) {
      yield chunk.flatMap(({ index, group, credit }) =>
        turnRows(group, credit, (_, place) =>
          matches && !matches.get(index)!.includes(place)
            ? undefined
            : readers.map((read, at) => {
                const value = read(all[index].rollouts[place], all[index]);
                return value === undefined
                  ? value
                  : fields[at].numeric
                    ? typeof value === 'string'
                      ? undefined
                      : Number(value)
                    : `${value}`;
              }),
        ),
      );
    }
  }
  const further = fields.map(({ name, numeric }) => ({
    name: /^(log|part)\./.test(name) ? name : `log.${name}`,
    type: numeric ? ('DOUBLE' as const) : ('STRING' as const),
  }));
  return {
    columns: [...Object.entries(TURN_COLUMNS).map(([name, type]) => ({ name, type })), ...further],
    rows: rows(),
  };
}

export async function* csvText({ columns, rows }: TurnTable): AsyncGenerator<string> {
  yield `${toCsv([columns.map(({ name }) => name)])}\r\n`;
  for await (const some of rows) if (some.length > 0) yield `${toCsv(some)}\r\n`;
}
