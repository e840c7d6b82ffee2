export default {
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

const sum = (values) => values.reduce((a, b) => a + b, 0);

// Each rollout's total, minus the group's mean, over its spread.
function grpo(rollouts) {
  const totals = rollouts.map(({ turns }) => sum(turns.map((turn) => turn.reward)));
  const mean = sum(totals) / totals.length;
  const squares = sum(totals.map((total) => (total - mean) ** 2));
  const spread = Math.sqrt(squares / Math.max(1, totals.length - 1));
  return totals.map((total) => (total - mean) / (spread + 1e-6));
}
