// One flag a turn: true where it made no progress.
// Here, a reply that the agent has had before.
// A turn also has observation, action, tools and signals.
export default (turns) =>
  turns.map((turn, t) => turns.slice(0, t).some((earlier) => earlier.reply === turn.reply));
