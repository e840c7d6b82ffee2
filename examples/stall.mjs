// One flag a turn: true if it made no progress.
// A turn has observation, action, reply, tools
// and signals. Here, a stall is a repeated reply.
export default (turns) => {
  const seen = new Set();
  return turns.map(({ reply }) => {
    const isOld = reply !== '' && seen.has(reply);
    seen.add(reply);
    return isOld;
  });
};
