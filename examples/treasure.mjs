// Every optional signal: stalled for T3, state for GiGPO, found for SPADER, parts for GDPO, and success.
const ROOMS = ['attic', 'cellar', 'garden', 'hall', 'kitchen', 'study'];

export default {
  name: 'treasure',
  turnLimit: 6,
  rules: `Two coins are hidden in a house. Reply with the room to search: ${ROOMS.slice(0, -1).join(', ')} or ${ROOMS.at(-1)}.`,
  start(seed) {
    // The cellar always holds one, which a note can pass on to later tasks.
    const coins = ['cellar', ROOMS.filter((room) => room !== 'cellar')[seed % 5]];
    const searched = new Set();
    return {
      observation: 'Where do you look first?',
      goldCount: coins.length,
      step(reply) {
        const room = ROOMS.find((one) => reply.toLowerCase().includes(one));
        const stalled = !room || searched.has(room);
        if (room) searched.add(room);
        const isNewCoin = !stalled && coins.includes(room);
        const success = coins.every((coin) => searched.has(coin));
        const parts = { coins: isNewCoin ? 0.5 : 0, waste: stalled ? -0.05 : 0 };
        return {
          observation: !room ? 'There is no such room.' : isNewCoin ? 'A coin!' : 'Nothing new.',
          reward: parts.coins + parts.waste,
          done: success,
          success,
          stalled,
          state: [...searched].sort().join(' '),
          found: isNewCoin ? [room] : [],
          queries: 1,
          parts,
        };
      },
    };
  },
};
