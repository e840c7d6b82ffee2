/** A policy with frozen weights on one fresh sequence, whose notes a person may overrule. */
import type { Claim, Episode } from '../core/rollout';
import type { EnvironmentName } from '../envs/registry';
import type { Model } from '../policies/contract';
import { evaluationSpecs } from '../training/evaluate';
import type { Registry } from '../training/registry';
import { Runner } from '../rollouts/runner';
import type { Setup } from '../rollouts/spec';

/** Notes to use instead of the agent's own, by position. */
export type NoteEdits = Record<number, readonly Claim[]>;

export interface DeployedTask {
  episode: Episode;
  /** The note that the agent wrote for this task, which an edit may have replaced in `episode`. */
  written: readonly Claim[];
  /** Every claim that bears on the task. */
  claims: Claim[];
}

export interface Deployment {
  environment: EnvironmentName;
  tasks: DeployedTask[];
}

/** The luck depends on the sequence alone, so everything before an edit plays as it did. */
export async function deploy(
  setup: Setup,
  policy: Model,
  sequence: number,
  noteEdits: NoteEdits,
  registry?: Registry,
): Promise<Deployment> {
  const runner = await Runner.load(setup, { registry });
  const spec = evaluationSpecs(setup.config, sequence + 1)[sequence];
  const { world, tasks } = runner.plan(spec, 0);
  const actor = await runner.actor({ policy }, false, spec.split);
  const [{ episodes }] = await actor.play([runner.pending(spec, 0, { withText: true, noteEdits })]);
  const deployed = tasks.map(async (task, position) => ({
    episode: episodes[2 * position],
    written: (episodes[2 * position - 1]?.note ?? []) as Claim[],
    claims: world.claims?.((await world.start(task)).observe()) ?? [],
  }));
  return { environment: spec.environment, tasks: await Promise.all(deployed) };
}

export interface NoteLine {
  change: 'kept' | 'added' | 'dropped';
  text: string;
}

/** A replaced claim is one line dropped and, right after it, one added. */
export function diffNotes(before: readonly Claim[], after: readonly Claim[]): NoteLine[] {
  const subjects = new Set([...before, ...after].map(({ subject }) => subject).sort());
  return [...subjects].flatMap((subject): NoteLine[] => {
    const [old, fresh] = [before, after].map((note) => note.find((claim) => claim.subject === subject));
    if (old?.value === fresh?.value) return [{ change: 'kept', text: old!.text }];
    return [
      ...(old ? [{ change: 'dropped' as const, text: old.text }] : []),
      ...(fresh ? [{ change: 'added' as const, text: fresh.text }] : []),
    ];
  });
}
