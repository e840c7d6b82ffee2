export default {
  name: 'guess',
  turnLimit: 5,
  start(seed) {
    const secret = 1 + (seed % 20);
    return {
      observation: 'I am thinking of a number from 1 to 20. Reply with your guess alone.',
      step(reply) {
        const guess = Number(reply.match(/\d+/g)?.at(-1));
        if (guess === secret) return { observation: 'Right.', reward: 1, done: true };
        return { observation: guess > secret ? 'Lower.' : 'Higher.', reward: 0, done: false };
      },
    };
  },
};
