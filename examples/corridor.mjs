// Seven junctions, and only one of them matters. Nothing says which, so it takes forks to find the turn that lost.
const TURNS = 7;

export default {
  name: 'corridor',
  turnLimit: TURNS,
  rules: 'You walk down a corridor. At each junction, reply with one word: left or right.',
  start(seed) {
    const matters = seed % TURNS;
    const safe = Math.floor(seed / TURNS) % 2 === 0 ? 'left' : 'right';
    let [turn, isSafe] = [0, false];
    return {
      observation: `Junction 1 of ${TURNS}. Left or right?`,
      step(reply) {
        if (turn === matters) isSafe = reply.toLowerCase().includes(safe);
        if (++turn < TURNS)
          return { observation: `Junction ${turn + 1} of ${TURNS}. Left or right?`, reward: 0, done: false };
        return { observation: isSafe ? 'You are out.' : 'A dead end.', reward: isSafe ? 1 : 0, done: true };
      },
    };
  },
};
