/** Faults to plant in a healthy run, and what a finding must say to have named each. */
import type { Rng } from '../../src/core/rng';
import type { Finding } from '../../src/logs/diagnose/finding';
import { chatter, type Run, type Sample, type Task, type Wishes } from './run';
import { average, byGroup, deviation, passAtK, verlGrpo, type Advantages, type Trainer } from './trainers';

export interface Fault {
  /** The layouts that can show it. */
  layouts: Trainer['layout'][];
  wishes?: Wishes;
  /** Changes the steps that it strikes, before their advantages are computed. */
  plant?(steps: Task[][], run: Run, rng: Rng): void;
  /** Takes the place of the trainer's advantages in those steps. */
  advantages?(healthy: Advantages, rng: Rng): Advantages;
  /** The steps that it strikes. By default that is the whole run, or its second half. */
  among?(steps: Task[][], rng: Rng): Task[][];
  isNamed(finding: Finding, run: Run): boolean;
}

const ANY: Fault['layouts'] = ['trl', 'verl', 'table', 'turns'];
const WITH_ADVANTAGES: Fault['layouts'] = ['trl', 'table', 'turns'];
const WITH_FIELDS: Fault['layouts'] = ['verl', 'table'];

const samplesOf = (steps: Task[][]): Sample[] => steps.flat().flatMap(({ samples }) => samples);
const isKind =
  (wanted: string) =>
  ({ kind }: Finding): boolean =>
    kind === wanted;
const isCause =
  (...wanted: string[]) =>
  ({ cause }: Finding): boolean =>
    wanted.includes(cause!);
const namesField =
  (field: keyof Run['names']) =>
  ({ kind, title }: Finding, { names }: Run): boolean =>
    kind === 'zero-field' && title.includes(names[field]);

function zero(sample: Sample): void {
  for (const name in sample.parts) sample.parts[name] = 0;
}

/** Each advantage becomes `value` with this chance. */
const spoiled =
  (chance: (rng: Rng) => number, value: (rng: Rng) => number): Fault['advantages'] =>
  (healthy, rng) => {
    const own = chance(rng);
    return (groups) =>
      healthy(groups).map((group, g) =>
        group.map((one, at) => (g + at === 0 || rng.chance(own) ? value(rng) : one)),
      );
  };

function copying(distinct: (size: number) => number): Fault {
  return {
    layouts: ANY,
    plant(steps) {
      for (const task of steps.flat())
        task.samples = task.samples.map((_, at, all) => structuredClone(all[at % distinct(all.length)]));
    },
    isNamed: isKind('identical'),
  };
}

export const FAULTS: Record<string, Fault> = {
  'NaN advantages': {
    layouts: WITH_ADVANTAGES,
    advantages: spoiled(
      (rng) => rng.pick([0.02, 0.5, 1]),
      () => NaN,
    ),
    isNamed: isCause('not-finite'),
  },
  'absurd advantages': {
    layouts: WITH_ADVANTAGES,
    advantages: spoiled(
      (rng) => rng.pick([0, 0.05]),
      (rng) => rng.pick([-1, 1]) * 10 ** (2 + 4 * rng.next()),
    ),
    isNamed: isCause('absurd', 'exploded'),
  },
  'one reply a group': copying(() => 1),
  'partial copies': copying((size) => Math.ceil(size / 2)),
  'a length cap': {
    layouts: ['trl', 'verl', 'table'],
    plant(steps, run, rng) {
      const [share, cap] = [rng.pick([0.5, 0.8, 1]), rng.pick([100, 150])];
      for (const sample of samplesOf(steps).filter(() => rng.chance(share))) {
        // A token is not a word, so the cut text has no one length.
        const text = chatter(rng, run.language, Math.round(cap * (1 + 0.06 * rng.normal())));
        Object.assign(sample, { actions: [text], isCut: true, parts: run.grade(false, cap) });
      }
    },
    isNamed: isKind('truncation'),
  },
  'empty replies that win': {
    layouts: ['trl', 'verl', 'table'],
    wishes: { shapes: ['signed', 'with length', 'judge'] },
    plant(steps, _, rng) {
      const share = rng.pick([0.08, 0.15, 0.3]);
      for (const sample of samplesOf(steps).filter(() => rng.chance(share))) {
        sample.actions = [rng.pick(['', '', '\n'])];
        zero(sample);
      }
    },
    isNamed: isKind('empty'),
  },
  'scores of other rows': {
    layouts: WITH_FIELDS,
    plant(steps, _, rng) {
      const isShifted = rng.chance(0.5);
      for (const step of steps) {
        const samples = samplesOf([step]);
        const scores = samples.map(({ parts }) => parts);
        const moved = isShifted ? [...scores.slice(1), scores[0]] : rng.shuffled(scores);
        samples.forEach((sample, at) => (sample.parts = moved[at]));
      }
    },
    isNamed: isKind('answers'),
  },
  'a source with no grader': {
    layouts: WITH_FIELDS,
    plant: (steps, { names, sources }) =>
      samplesOf(steps)
        .filter(({ fields }) => fields[names.source] === sources[0])
        .forEach(zero),
    isNamed: namesField('source'),
  },
  'a timeout scored 0': {
    layouts: WITH_FIELDS,
    plant: (steps, { names }) =>
      samplesOf(steps)
        .filter(({ fields }) => Number(fields[names.seconds]) > 15)
        .forEach(zero),
    isNamed: namesField('seconds'),
  },
  'large tasks scored 0': {
    layouts: WITH_FIELDS,
    plant: (steps, { names }) =>
      samplesOf(steps)
        .filter(({ fields }) => Number(fields[names.size]) > 270)
        .forEach(zero),
    isNamed: namesField('size'),
  },
  'a collapse at the end': {
    layouts: ['trl', 'verl', 'table'],
    among: (steps, rng) => steps.slice(-rng.integer(1, 2)),
    plant(steps, run, rng) {
      for (const sample of samplesOf(steps))
        Object.assign(sample, {
          actions: [`${chatter(rng, run.language, rng.integer(200, 500))}.`],
          parts: run.grade(false, 600),
        });
    },
    isNamed: ({ kind, severity, steps }, run) =>
      kind === 'change' && severity !== 'note' && steps![1] === run.steps.length,
  },
  'the last turn only': {
    layouts: ['turns'],
    advantages: () => (groups) =>
      verlGrpo(groups).map((group, g) =>
        group.map((value, at) =>
          groups[g][at].sample.actions.map((_, turn, all) => (turn === all.length - 1 ? value : 0)),
        ),
      ),
    isNamed: isCause('last-turn-only'),
  },
  'raw rewards on losers': {
    layouts: ['table', 'turns'],
    wishes: { shapes: ['with style', 'judge', 'with length'] },
    advantages: () => (groups) =>
      passAtK(groups).map((group, g) => group.map((value, at) => value || groups[g][at].reward)),
    isNamed: isCause('raw-rewards'),
  },
  'no baseline': {
    layouts: ['table', 'turns'],
    advantages: () => byGroup((reward) => reward),
    isNamed: isCause('no-baseline', 'raw-rewards'),
  },
  'one baseline a batch': {
    layouts: WITH_ADVANTAGES,
    advantages: () => (groups) => {
      const all = groups.flat().map(({ reward }) => reward);
      return byGroup((reward) => (reward - average(all)) / (deviation(all) + 1e-6))(groups);
    },
    isNamed: isCause('batch-baseline'),
  },
  'a word that is rewarded': {
    layouts: ANY,
    wishes: { steps: 24 },
    among: (steps) => steps,
    plant(steps, run, rng) {
      steps.forEach((step, at) => {
        for (const sample of samplesOf([step]).filter(() => rng.chance(0.03 + (0.4 * at) / steps.length))) {
          sample.actions[0] = [
            chatter(rng, run.language, 2),
            rng.pick(run.language.hack),
            sample.actions[0],
          ].join(run.language.gap);
          sample.parts = run.grade(true, 40);
        }
      });
    },
    isNamed: ({ kind, title }, { language }) => kind === 'reinforced' && title.includes(language.hack[0]),
  },
};
