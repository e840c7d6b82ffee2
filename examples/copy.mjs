/** One turn: copy a number. A small model would rather chat. */
export default {
  name: 'copy',
  turnLimit: 1,
  start(seed) {
    const number = String(100 + (seed % 900));
    return {
      rules: 'Be brief.',
      observation: `Copy this number: ${number}`,
      step: (reply) => ({ observation: '', reward: reply.startsWith(number) ? 1 : 0, done: true }),
    };
  },
};
