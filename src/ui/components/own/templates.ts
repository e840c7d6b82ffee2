import advantageReweighting from '../../../../examples/advantage-reweighting.mjs?raw';
import entropyBonus from '../../../../examples/entropy-bonus.mjs?raw';

export const TEMPLATES = {
  'Reward to come, discounted': `export default {
  name: 'reward-to-come',
  // Return one number for each turn of each rollout. A turn
  // has reward, parts, tokens, state, action, position, mask.
  advantages({ rollouts }) {
    const gamma = 0.9;
    const returns = rollouts.map(({ turns }) => {
      let toCome = 0;
      return turns
        .toReversed()
        .map((turn) => (toCome = turn.reward + gamma * toCome))
        .reverse();
    });
    const meanAt = (t) =>
      returns.reduce((sum, own) => sum + (own[t] ?? 0), 0) /
      returns.length;
    return returns.map((own) =>
      own.map((toCome, t) => toCome - meanAt(t)),
    );
  },
};
`,
  'Dr. GRPO': `const sum = (values) => values.reduce((a, b) => a + b, 0);

export default {
  name: 'my-dr-grpo',
  // Each turn gets its rollout's total, less the group's mean.
  advantages({ rollouts }) {
    const totals = rollouts.map(({ turns }) =>
      sum(turns.map((turn) => turn.reward)),
    );
    const mean = sum(totals) / totals.length;
    return rollouts.map(({ turns }, i) =>
      turns.map(() => totals[i] - mean),
    );
  },
};
`,
  'Same state, same action': `const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (list) => sum(list.map((x) => x.toCome)) / list.length;

export default {
  name: 'q-less-v',
  // Q and V as means over the group's own turns.
  advantages({ rollouts }) {
    const rows = rollouts.map(({ turns }) =>
      turns.map((turn, t) => ({
        ...turn,
        toCome: sum(turns.slice(t).map((later) => later.reward)),
      })),
    );
    const byState = Map.groupBy(rows.flat(), (turn) => turn.state);
    return rows.map((turns) =>
      turns.map(({ state, action }) => {
        const peers = byState.get(state);
        const alike = peers.filter((peer) => peer.action === action);
        return mean(alike) - mean(peers);
      }),
    );
  },
};
`,
  'Per token: entropy bonus': entropyBonus,
  'Per token: advantage reweighting': advantageReweighting,
};

/** The name that a module gives itself, read without running it. */
export function nameIn(code: string): string {
  return /\bname:\s*(['"`])([^'"`\n]{1,40})\1/.exec(code)?.[2] ?? 'unnamed';
}
