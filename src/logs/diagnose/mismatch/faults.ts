/** Ways in which trainers have been reported to get advantages wrong, each as a function of one step's groups. */
import { mean, range, sum } from '../../../core/math';
import { sampleVariance } from '../../../core/statistics';

/** One rollout, as a trainer might have counted it. */
export interface Row {
  group: number;
  /** Rises in the order in which rows were written. */
  place: number;
  /** For an unscored rollout, what the log gives it, or 0. */
  reward: number;
  lastReward: number;
  turns: number;
  tokens: number;
  isScored: boolean;
  isPeer: boolean;
}

/** Turns the rewards of one baseline into advantages. */
export type Scaling = (rewards: number[]) => (reward: number) => number;

const scaledBy =
  (scaleOf: (rewards: number[]) => number): Scaling =>
  (rewards) => {
    const [centre, scale] = [mean(rewards), scaleOf(rewards)];
    return (reward) => (reward - centre) / scale;
  };

export const SCALINGS: Scaling[] = [
  scaledBy((rewards) => Math.sqrt(sampleVariance(rewards)) + 1e-6),
  scaledBy((rewards) => Math.sqrt(sampleVariance(rewards)) + 1e-4),
  scaledBy((rewards) => Math.sqrt(sampleVariance(rewards) * (1 - 1 / rewards.length)) + 1e-6),
  scaledBy(() => 1),
];

/** A row's advantage against the rows with its key, each counted `votes` times. */
function against(
  rows: Row[],
  scaling: Scaling,
  keyOf: (row: Row) => unknown,
  votes = ({ isPeer }: Row): number => Number(isPeer),
): number[] {
  const pools = new Map<unknown, number[]>(rows.map((row) => [keyOf(row), []]));
  for (const row of rows)
    for (let vote = 0; vote < votes(row); vote++) pools.get(keyOf(row))!.push(row.reward);
  const scalers = new Map([...pools].map(([key, rewards]) => [key, scaling(rewards)]));
  return rows.map((row) => scalers.get(keyOf(row))!(row.reward));
}

const byGroup = ({ group }: Row): number => group;

function whitened(values: number[], weights: number[], lost: number): number[] {
  const centre = sum(values.map((value, at) => value * weights[at])) / sum(weights);
  const variance =
    sum(values.map((value, at) => weights[at] * (value - centre) ** 2)) / (sum(weights) - lost);
  return values.map((value) => (value - centre) / Math.sqrt(variance + 1e-8));
}

export interface Fault {
  cause: string;
  /** Follows "The trainer". */
  did: string;
  effect: string;
  report: string;
  /** The advantages that it would give, in each of its variants. `size` is the usual group's. */
  variants(rows: Row[], scaling: Scaling, size: number): number[][];
}

export const FAULTS: Fault[] = [
  {
    cause: 'no-baseline',
    did: 'used the raw reward, with no baseline',
    effect:
      'That happens when every rollout has a group id of its own. Nothing is then pushed down, and easy tasks dominate.',
    report: 'rllm-org/rllm#605',
    variants: (rows) => [rows.map(({ reward }) => reward)],
  },
  {
    cause: 'per-turn-baseline',
    did: 'counted each turn as a rollout',
    effect:
      'A long rollout then weighs more in its own baseline, which shrinks its advantage and swells those of the short ones.',
    report: 'microsoft/agent-lightning#444',
    variants: (rows, scaling) => [
      against(rows, scaling, byGroup, ({ isPeer, turns }) => (isPeer ? turns : 0)),
    ],
  },
  {
    cause: 'masked-in-baseline',
    did: 'let masked or failed rollouts into the baseline',
    effect:
      'They get no gradient themselves, or none that they deserve, but they move their peers. TRL does this under mask_truncated_completions.',
    report: 'NVIDIA-NeMo/RL#4029',
    variants: (rows, scaling) => [
      against(rows, scaling, byGroup, () => 1),
      against(rows, scaling, byGroup, ({ isScored }) => Number(isScored)),
    ],
  },
  {
    cause: 'last-reward-only',
    did: "kept only the last turn's reward",
    effect: 'What the earlier turns earned was dropped.',
    report: 'NovaSky-AI/SkyRL#201',
    variants: (rows, scaling) => [
      against(
        rows.map((row) => ({ ...row, reward: row.lastReward })),
        scaling,
        byGroup,
      ),
    ],
  },
  {
    cause: 'batch-baseline',
    did: 'pooled several tasks in one baseline',
    effect:
      'A rollout is then credited for how easy its task is. Some trainers do this on purpose; GRPO does not.',
    report: 'NVIDIA-NeMo/RL#3882',
    variants: (rows, scaling) =>
      [Infinity, 2, 3, 4, 8].map((count) => against(rows, scaling, ({ group }) => Math.floor(group / count))),
  },
  {
    cause: 'wrong-groups',
    did: 'cut the rows into groups by their position',
    effect:
      "The rows of one task did not lie where it expected them, so rollouts were compared with other tasks'.",
    report: 'StarsfieldAI/R1-V#67',
    variants(rows, scaling, size) {
      const ranks = new Map(rows.toSorted((a, b) => a.place - b.place).map((row, rank) => [row, rank]));
      const sizes = [...new Set([size, ...range(6).map((power) => 2 ** (power + 1))])].filter(
        (one) => one < rows.length && rows.length % one === 0,
      );
      return [
        ...sizes.map((one) => against(rows, scaling, (row) => Math.floor(ranks.get(row)! / one))),
        against(rows, scaling, (row) => ranks.get(row)! % (rows.length / size)),
      ];
    },
  },
  {
    cause: 'whitened-again',
    did: "normalised the groups' advantages once more, over the whole batch",
    effect:
      'Where lengths differ, that shifts every advantage, and a rollout that is no better than its peers is pushed all the same.',
    report: 'axon-rl/gem#113',
    variants: (rows, scaling) =>
      [({ turns }: Row) => turns, ({ tokens }: Row) => tokens, () => 1].flatMap((weightOf) =>
        [0, 1].map((lost) =>
          whitened(
            against(rows, scaling, byGroup),
            rows.map((row) => (row.isPeer ? weightOf(row) : 0)),
            lost,
          ),
        ),
      ),
  },
];

/** Not a fault: TRL's `scale_rewards="batch"`, and Lite PPO. */
export function scaledByBatch(rows: Row[]): number[] {
  const spread = Math.sqrt(sampleVariance(rows.filter(({ isPeer }) => isPeer).map(({ reward }) => reward)));
  return against(
    rows,
    scaledBy(() => spread + 1e-4),
    byGroup,
  );
}

export function addressOf(report: string): string {
  return `https://github.com/${report.replace('#', '/issues/')}`;
}
