/** Ways in which trainers have been reported to get advantages wrong, each as a function of one step's groups. */
import { range } from '../../../core/math';
import { against, byGroup, whitened, type Scaling } from './baselines';
import type { Row } from './rows';

export interface Fault {
  cause: string;
  /** Follows "The trainer". */
  did: string;
  effect: string;
  action: string;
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
    action: 'Give the rollouts of one task the same group id in the trainer.',
    report: 'rllm-org/rllm#605',
    variants: (rows) => [rows.map(({ reward }) => reward)],
  },
  {
    cause: 'per-turn-baseline',
    did: 'counted each turn as a rollout',
    effect:
      'A long rollout then weighs more in its own baseline, which shrinks its advantage and swells those of the short ones.',
    action: 'Have the trainer take each baseline over rollouts, and not over their turns.',
    report: 'microsoft/agent-lightning#444',
    variants: (rows, scaling) => [
      against(rows, scaling, byGroup, ({ isPeer, turns }) => (isPeer ? turns : 0)),
    ],
  },
  {
    cause: 'masked-in-baseline',
    did: 'let masked or failed rollouts into the baseline',
    effect: 'They get no gradient themselves, or none that they deserve, but they move their peers.',
    action: 'Have the trainer leave masked and failed rollouts out of the baseline.',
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
    action: 'Have the trainer add up the rewards of all turns.',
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
    action: 'Check that the trainer takes one baseline for each task.',
    report: 'NVIDIA-NeMo/RL#3882',
    variants: (rows, scaling) =>
      [Infinity, 2, 3, 4, 8].map((count) => against(rows, scaling, ({ group }) => Math.floor(group / count))),
  },
  {
    cause: 'wrong-groups',
    did: 'cut the rows into groups by their position',
    effect:
      "The rows of one task did not lie where it expected them, so rollouts were compared with other tasks'.",
    action: "Have the trainer group rollouts by their task's id, and not by their position.",
    report: 'StarsfieldAI/R1-V#67',
    variants(rows, scaling, size) {
      const ranks = new Map(rows.toSorted((a, b) => a.place - b.place).map((row, rank) => [row, rank]));
      const sizes = [...new Set([size, ...range(6).map((power) => 2 ** (power + 1))])].filter(
        (one) => one < rows.length && rows.length % one === 0,
      );
      return [
        ...sizes.map((one) => against(rows, scaling, (row) => Math.floor(ranks.get(row)! / one))),
        against(rows, scaling, (row) => ranks.get(row)! % Math.ceil(rows.length / size)),
      ];
    },
  },
  {
    cause: 'whitened-again',
    did: "normalised the groups' advantages once more, over the whole batch",
    effect:
      'Where lengths differ, that shifts every advantage, and a rollout that is no better than its peers is pushed all the same.',
    action: "Switch off the trainer's second normalisation, unless you want it.",
    report: 'axon-rl/gem#113',
    variants: (rows, scaling) =>
      [({ turns }: Row) => turns, ({ tokens }: Row) => tokens].flatMap((weightOf) =>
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

export function addressOf(report: string): string {
  return `https://github.com/${report.replace('#', '/issues/')}`;
}
