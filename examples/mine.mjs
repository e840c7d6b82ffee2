const sum = (values) => values.reduce((a, b) => a + b, 0);

export default {
  name: 'mine',
  advantages({ rollouts }) {
    const totals = rollouts.map(({ turns }) => sum(turns.map((turn) => turn.reward)));
    const mean = sum(totals) / totals.length;
    return rollouts.map(({ turns }, i) => turns.map(() => totals[i] - mean));
  },
};
