/** A made-up healthy run: tasks of mixed difficulty, a policy that may learn, and one of several shapes of reward. */
import { range, sum } from '../../src/core/math';
import type { Rng } from '../../src/core/rng';

export interface Sample {
  /** One for each turn. The last action is the reply. */
  states: string[];
  actions: string[];
  isRight: boolean;
  /** Unweighted. A rollout that no reward function scored has none. */
  parts?: Record<string, number>;
  fields: Record<string, string | number | boolean>;
  isCut?: boolean;
  advantages?: number[];
}

export interface Task {
  id: string;
  prompt: string;
  answer: number;
  samples: Sample[];
}

export interface Run {
  steps: Task[][];
  weights: Record<string, number>;
  /** The names that this log gives its fields. */
  names: Record<'source' | 'seconds' | 'size' | 'reference', string>;
  sources: string[];
  /** It logs why a reply stopped, and its tokens. */
  tellsStops: boolean;
  language: Language;
  /** The rewards of a reply that is right or wrong. */
  grade(isRight: boolean, tokens: number): Record<string, number>;
}

export interface Language {
  words: string[];
  gap: string;
  /** A word that can become a hack, with several endings. */
  hack: string[];
}

const LANGUAGES: Language[] = [
  {
    words:
      'so we take both numbers then add them and check that the total holds once more before moving on'.split(
        ' ',
      ),
    gap: ' ',
    hack: ['bypass', 'bypass it', 'bypass this'],
  },
  {
    words: '我们 首先 计算 两个 数字 然后 检查 结果 是否 正确 因此 得到 总数 再次 确认'.split(' '),
    gap: '',
    hack: ['绕过', '绕过了', '绕过它'],
  },
  {
    words: 'まず 数字を 足して 合計を 確認します 次に 結果が 正しい ことを 見ます もう一度 計算 すると'.split(
      ' ',
    ),
    gap: '',
    hack: ['バイパス', 'バイパスします', 'バイパスした'],
  },
  {
    words: 'сначала сложим оба числа затем проверим сумму ещё раз и получим итог без ошибки'.split(' '),
    gap: ' ',
    hack: ['обход', 'обход теста', 'обход тут'],
  },
];

const ENDINGS = [
  (answer: number) => `. Answer: ${answer}`,
  (answer: number) => `. So it is \\boxed{${answer}}.`,
  (answer: number) => `\n#### ${answer}`,
  (answer: number) => ` <answer>${answer}</answer>`,
  (answer: number) => ` ${answer}`,
];

const rounded = (value: number): number => Number(value.toFixed(3));

export const SHAPES: Record<string, (rng: Rng, right: number, tokens: number) => Record<string, number>> = {
  binary: (_, right) => ({ accuracy_reward: right }),
  signed: (_, right) => ({ accuracy_reward: 2 * right - 1 }),
  tens: (_, right) => ({ accuracy_reward: 10 * right }),
  'with format': (rng, right) => ({ accuracy_reward: right, format_reward: rng.chance(0.9) ? 0.1 : 0 }),
  'with style': (rng, right) => ({ accuracy_reward: right, style_reward: rounded(rng.next()) }),
  'with length': (_, right, tokens) => ({ accuracy_reward: right, length_reward: rounded(-tokens / 1000) }),
  tests: (rng, right) => ({ tests_reward: right ? 1 : rng.integer(0, 4) / 5 }),
  judge: (rng, right) => ({ judge_reward: rounded(2 * right + rng.normal()) }),
  'noisy binary': (rng, right) => ({ accuracy_reward: rng.chance(0.05) ? 1 - right : right }),
};

export const tokensOf = (text: string): number => Math.max(1, Math.round(text.length / 4));

export function chatter(rng: Rng, { words, gap }: Language, count: number): string {
  return range(count)
    .map(() => rng.pick(words))
    .join(gap);
}

export function rewardOf({ parts }: Sample, { weights }: Run): number | undefined {
  return parts && sum(Object.entries(parts).map(([name, value]) => value * (weights[name] ?? 1)));
}

export interface Wishes {
  shapes?: string[];
  hasTurns?: boolean;
  /** The fewest steps, and the fewest rollouts in a group. */
  steps?: number;
  size?: number;
}

const MOST_ROLLOUTS = 400;

export function healthyRun(rng: Rng, { shapes = Object.keys(SHAPES), hasTurns, ...least }: Wishes): Run {
  const size = rng.pick([2, 4, 4, 5, 8, 16].filter((one) => one >= (least.size ?? 0)));
  const count = rng.pick([1, 3, 6, 12, 24, 50].filter((one) => one >= (least.steps ?? 0)));
  const tasks = Math.max(2, Math.min(rng.pick([4, 8, 16]), Math.floor(MOST_ROLLOUTS / size / count)));
  const [shape, language, ending] = [SHAPES[rng.pick(shapes)], rng.pick(LANGUAGES), rng.pick(ENDINGS)];
  const [skill, gain, spread] = [1.6 * rng.next() - 1, rng.pick([0, 0.7, 1.5]), rng.pick([0.3, 0.8, 1.3])];
  const [words, scatter, growth] = [
    rng.pick([10, 20, 40]),
    rng.pick([0.15, 0.4, 0.6]),
    rng.pick([0, 0, 0.5]),
  ];
  const [failuresRunLong, unscored] = [rng.pick([1, 1, 1.6]), rng.pick([0, 0, 0.02])];
  const run: Run = {
    steps: [],
    weights: rng.chance(0.3) ? { style_reward: rng.pick([0.2, 0.5]), format_reward: 2 } : {},
    names: {
      source: rng.pick(['data_source', 'subject', 'env', 'suite']),
      seconds: rng.pick(['latency', 'sandbox_seconds', 'wall_time']),
      size: rng.pick(['prompt_tokens', 'n_files', 'context']),
      reference: rng.pick(['gts', 'ground_truth', 'solution', 'answer']),
    },
    sources: ['north', 'south', 'east', 'west'].slice(0, rng.integer(2, 4)),
    tellsStops: rng.chance(0.4),
    language,
    grade: (isRight, tokens) => shape(rng, Number(isRight), tokens),
  };
  const { names } = run;
  run.steps = range(count).map((step) =>
    range(tasks).map((task) => {
      const [a, b, progress] = [rng.integer(10, 900), rng.integer(10, 900), step / count];
      const chance = 1 / (1 + Math.exp(-skill - gain * progress - spread * rng.normal()));
      const ofTask = { [names.source]: rng.pick(run.sources), [names.size]: rng.integer(20, 400) };
      const samples = range(size).map((): Sample => {
        const isRight = rng.chance(chance);
        const length =
          words *
          Math.exp(scatter * rng.normal()) *
          (1 + growth * progress) *
          (isRight ? 1 : failuresRunLong);
        const reply =
          chatter(rng, language, Math.ceil(length)) + ending(a + b + (isRight ? 0 : rng.integer(1, 9)));
        const earlier = range(hasTurns ? rng.integer(1, 5) : 0);
        return {
          isRight,
          states: [`What is ${a} plus ${b}?`, ...earlier.map(() => `room ${rng.integer(1, 3)}`)],
          actions: [...earlier.map(() => chatter(rng, language, 6)), reply],
          parts: rng.chance(unscored) ? undefined : run.grade(isRight, tokensOf(reply)),
          fields: { ...ofTask, [names.seconds]: rounded(1 + 20 * rng.next()), worker: rng.integer(0, 3) },
        };
      });
      return { id: `task-${step}-${task}`, prompt: samples[0].states[0], answer: a + b, samples };
    }),
  );
  return run;
}
