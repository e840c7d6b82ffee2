/** GRPO with its sign flipped: the control, which must not learn. */
export default {
  name: 'flipped',
  advantages({ rollouts }) {
    const totals = rollouts.map(({ turns }) => turns.reduce((total, { reward }) => total + reward, 0));
    const mean = totals.reduce((a, b) => a + b) / totals.length;
    const spread = Math.hypot(...totals.map((total) => total - mean)) / Math.sqrt(totals.length - 1);
    return rollouts.map(({ turns }, i) => turns.map(() => (mean - totals[i]) / (spread + 1e-6)));
  },
};
