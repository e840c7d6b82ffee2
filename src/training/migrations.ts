/**
 * All that knows what earlier releases stored. Each step takes a run file's content one version on, so the schema and
 * the rest of the lab know the present form alone. A step must not trust its input: the schema checks it afterwards.
 */

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- stored JSON that nothing has checked yet
export type Stored = any;

export const each = (list: Stored, change: (item: Stored) => Stored): Stored =>
  Array.isArray(list) ? list.map((item) => item && change(item)) : list;

function withCredit(sample: Stored, change: (turn: Stored) => Stored): Stored {
  return { ...sample, credit: each(sample.credit, (turns) => each(turns, change)) };
}

/** Version 1 had one kind of network, and one form of credit: advantage = weight · (return − baseline) / scale. */
function fromVersion1(run: Stored): Stored {
  const model = (network: Stored): Stored => network && { kind: 'features', ...network };
  const trainable = (state: Stored): Stored => state && { ...state, network: model(state.network) };
  const { checkpoint } = run;
  return {
    ...run,
    checkpoint: checkpoint && {
      ...checkpoint,
      policy: trainable(checkpoint.policy),
      critic: trainable(checkpoint.critic),
      base: model(checkpoint.base),
      stale: each(checkpoint.stale, model),
    },
    samples: each(run.samples, ({ origin, ...sample }) => ({
      ...withCredit(sample, ({ advantage, weight, ...working }) => ({
        advantage,
        terms: { ...working, reweighting: weight },
      })),
      origin: origin && {
        ...origin,
        networks: { policy: model(origin.networks?.policy), critic: model(origin.networks?.critic) },
      },
    })),
  };
}

/** Version 2 left out `rollouts` where every batch had the configured size. */
function fromVersion2(run: Stored): Stored {
  const { groups, rollouts } = run.config?.batch ?? {};
  const counted = (at: Stored): Stored =>
    at && { ...at, rollouts: at.rollouts ?? at.update * groups * rollouts };
  return { ...run, checkpoint: counted(run.checkpoint), history: each(run.history, counted) };
}

/** Version 4 only added the packed forms of `packing.ts`, so version 3 needs no step. */
export function migrateRun(run: unknown, version: number): unknown {
  return [fromVersion1, fromVersion2].slice(version - 1).reduce((stored, step) => step(stored), run);
}

/** The first release kept the ticks of all finished lessons in one value under the bare prefix, where each now has its own. */
export function finishedLessons(firstRelease: Stored): Record<string, boolean> {
  return firstRelease?.state ?? {};
}
