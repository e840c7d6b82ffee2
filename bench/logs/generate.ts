/** Large logs of several kinds. Groups have 8 rollouts, and reward falls at step 25, so that there is a change to explain. */
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';

const WORDS =
  'the of search result answer tool call value because so first next try "quoted" naïve → 42'.split(' ');
const GROUP_SIZE = 8;
const GROUPS_A_STEP = 64;

/** Its texts are JSON already. */
interface Played {
  step: number;
  group: number;
  reward: number;
  turns: { asked: string; said: string }[];
}

const joined = (texts: string[]): string => `"${texts.map((text) => text.slice(1, -1)).join('\\n')}"`;

/** By kind of log: the file that a step goes to, and a rollout's line. */
const KINDS = {
  /** Lists of messages, under no trainer's names. */
  chat: {
    file: (step: number): string => `${step}.jsonl`,
    line: ({ step, group, reward, turns }: Played): string => {
      const messages = turns.map(
        ({ asked, said }) => `{"role":"user","content":${asked}},{"role":"assistant","content":${said}}`,
      );
      return `{"step":${step},"group":${group},"repo":"${'abcd'[group % 4]}","reward":${reward},"messages":[${messages}]}`;
    },
  },
  /** The same, as an agent with tools writes it: siblings share a prompt, and what they are told is ten times as long. */
  tools: {
    file: (step: number): string => `${step}.jsonl`,
    line: ({ step, group, reward, turns }: Played): string => {
      const messages = turns.map(
        ({ asked, said }) =>
          `{"role":"assistant","content":${said},"tool_calls":[{"function":{"name":"run","arguments":"{}"}}]},{"role":"tool","content":${joined(range(10).map(() => asked))}}`,
      );
      return `{"step":${step},"group":${group},"reward":${reward},"messages":[{"role":"user","content":"Problem ${group}"},${messages}]}`;
    },
  },
  /** One reply a rollout, and no ids, so that the prompt makes the group. */
  verl: {
    file: (step: number): string => `${step}.jsonl`,
    line: ({ step, group, reward, turns }: Played): string => {
      const output = joined(turns.flatMap(({ asked, said }) => [asked, said]));
      return `{"input":"user\\nProblem ${group}. ${WORDS.slice(0, 13).join(' ')}\\nassistant\\n","output":${output},"gts":"42","score":${reward},"step":${step},"acc":${reward}}`;
    },
  },
  /** The lab's own rollout log, all in one file. */
  own: {
    file: (): string => 'rollouts.jsonl',
    line: ({ step, group, reward, turns }: Played): string => {
      const listed = turns.map(({ asked, said }) => `{"observation":${asked},"action":${said}}`);
      return `{"format":"credit-lab-rollout","step":${step},"group":${group},"reward":${reward},"turns":[${listed}]}`;
    },
  },
};

export type Kind = keyof typeof KINDS;

/** Makes a folder with a log whose rollouts have 2 to 12 turns and, but for tools' output, about 6 kB, and returns the count of its rollouts. */
export function writeLog(folder: string, megabytes: number, kind: Kind = 'chat'): number {
  mkdirSync(folder);
  const { file, line } = KINDS[kind];
  const rng = new Rng(1);
  const texts = (words: number): string[] =>
    range(4000).map(() =>
      JSON.stringify(
        range(rng.integer(words / 2, 1.5 * words))
          .map(() => rng.pick(WORDS))
          .join(' '),
      ),
    );
  const [asked, said] = [texts(80), texts(60)];
  let group = 0;
  for (let bytes = 0; bytes < megabytes * 1e6; group++) {
    const step = Math.floor(group / GROUPS_A_STEP);
    const lines = range(GROUP_SIZE).map(() => {
      const turns = range(rng.integer(2, 12)).map(() => ({ asked: rng.pick(asked), said: rng.pick(said) }));
      return `${line({ step, group, turns, reward: Number(rng.chance(step < 25 ? 0.6 : 0.3)) })}\n`;
    });
    const written = Buffer.from(lines.join(''));
    appendFileSync(join(folder, file(step)), written);
    bytes += written.length;
  }
  return GROUP_SIZE * group;
}
