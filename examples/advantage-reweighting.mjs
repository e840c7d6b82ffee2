export default {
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

const sum = (values) => values.reduce((a, b) => a + b, 0);

// Each rollout's total, minus the group's mean, over its spread.
function grpo(rollouts) {
  const totals = rollouts.map(({ turns }) => sum(turns.map((turn) => turn.reward)));
  const mean = sum(totals) / totals.length;
  const squares = sum(totals.map((total) => (total - mean) ** 2));
  const spread = Math.sqrt(squares / Math.max(1, totals.length - 1));
  return totals.map((total) => (total - mean) / (spread + 1e-6));
}
