import type { Episode } from '../../core/rollout';
import type { Potentials } from '../../envs/potentials';

/** As shares of the first Ψ: a fall this small is no progress, and an agent this close is not lost. */
const NO_PROGRESS = 0.02;
const NEARLY_THERE = 0.2;

/** Before the first turn, then after each one whose reply the agent took in. */
export function potentialsOf({ potentials, turns }: Episode): Potentials[] {
  return [potentials, ...turns.map((turn) => turn.potentials)].filter((point) => point !== undefined);
}

/**
 * The paper's trap is where Ψ stops falling in expectation. In one rollout, it is read as the first
 * point that Ψ never again falls below, if the agent ends up lost and Ψ then rises or stalls twice.
 */
export function trapStart(psi: readonly number[]): number | undefined {
  const slack = NO_PROGRESS * psi[0];
  const last = psi.length - 1;
  if (last < 1 || psi[last] <= NEARLY_THERE * psi[0]) return undefined;
  const start = psi.findIndex((value, at) => psi.slice(at).every((later) => later >= value - slack));
  return last - start >= 2 || psi[last] > psi[start] + slack ? start : undefined;
}
