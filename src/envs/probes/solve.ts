/** Dynamic programming: what a policy's actions are worth on a probe, exactly. */
import type { Probe } from './probe';

export interface Solution {
  expectedReward: number;
  /** The mean reward still to be earned, given the action and before it. */
  q(turn: number, node: number, action: number): number;
  v(turn: number, node: number): number;
  /** ∂ expected reward / ∂ logit, by state and action. */
  gradient(): Float64Array;
}

/** `policy` holds the probability of each action in each state. */
export function solve(probe: Probe, policy: ArrayLike<number>): Solution {
  const { horizon, nodes, actions } = probe;
  const values = new Float64Array((horizon + 1) * nodes);
  const v: Solution['v'] = (turn, node) => values[turn * nodes + node];
  const chance = (node: number, action: number): number => policy[probe.stateOf(node) * actions + action];

  // Q(t, s, a) = r + V(t + 1, s′), and V(t, s) = Σ_a π(a | s) Q(t, s, a)
  const q: Solution['q'] = (turn, node, action) => {
    const { next, reward } = probe.move(node, action, turn);
    return reward + (next === undefined ? 0 : v(turn + 1, next));
  };
  for (let turn = horizon - 1; turn >= 0; turn--)
    for (let node = 0; node < nodes; node++)
      for (let action = 0; action < actions; action++)
        values[turn * nodes + node] += chance(node, action) * q(turn, node, action);

  // Σ_t Σ_s P(s at t) · π(a | s) · (Q − V)
  function gradient(): Float64Array {
    const total = new Float64Array(probe.states * actions);
    let reached = new Float64Array(nodes).fill(1, 0, 1);
    for (let turn = 0; turn < horizon; turn++) {
      const after = new Float64Array(nodes);
      reached.forEach((share, node) => {
        for (let action = 0; share > 0 && action < actions; action++) {
          const taken = share * chance(node, action);
          total[probe.stateOf(node) * actions + action] += taken * (q(turn, node, action) - v(turn, node));
          const { next } = probe.move(node, action, turn);
          if (next !== undefined) after[next] += taken;
        }
      });
      reached = after;
    }
    return total;
  }
  return { expectedReward: v(0, 0), q, v, gradient };
}
