const GRPO = `const sum = (values) => values.reduce((a, b) => a + b, 0);

// Each rollout's total, less the group's mean, over its spread.
function grpo(rollouts) {
  const totals = rollouts.map(({ turns }) =>
    sum(turns.map((turn) => turn.reward)),
  );
  const mean = sum(totals) / totals.length;
  const squares = sum(totals.map((total) => (total - mean) ** 2));
  const spread = Math.sqrt(squares / Math.max(1, totals.length - 1));
  return totals.map((total) => (total - mean) / (spread + 1e-6));
}
`;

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
  'Per token: entropy bonus': `export default {
  name: 'entropy-bonus',
  needs: ['entropies'],
  // Cheng et al., arXiv 2506.14758. A token gets A + min(αH, |A|/κ),
  // so an unsure one gains, and the sign of A stays.
  advantages({ rollouts }) {
    const [alpha, kappa] = [0.4, 2];
    return grpo(rollouts).map((A, i) =>
      rollouts[i].turns.map(({ entropies }) =>
        entropies.map((H) => A + Math.min(alpha * H, Math.abs(A) / kappa)),
      ),
    );
  },
};

${GRPO}`,
  'Per token: advantage reweighting': `export default {
  name: 'advantage-reweighting',
  needs: ['logprobs'],
  // Yang et al., arXiv 2505.12929. A token gets (απ + 1 − α) A,
  // so unlikely ones, whose gradients are largest, count for less.
  advantages({ rollouts }) {
    const alpha = 0.2;
    return grpo(rollouts).map((A, i) =>
      rollouts[i].turns.map(({ logprobs }) =>
        logprobs.map((logp) => (alpha * Math.exp(logp) + 1 - alpha) * A),
      ),
    );
  },
};

${GRPO}`,
};

/** The name that a module gives itself, read without running it. */
export function nameIn(code: string): string {
  return /\bname:\s*(['"`])([^'"`\n]{1,40})\1/.exec(code)?.[2] ?? 'unnamed';
}
