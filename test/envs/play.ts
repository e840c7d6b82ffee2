import type { Step, World } from '../../src/envs/contract';

/** Types each action into a fresh game, and returns the game with what the last one earned. */
export function playActions<Task, Observation, Action>(
  world: World<Task, Observation, Action>,
  task: Task,
  actions: string[],
) {
  return playReplies(
    world,
    task,
    actions.map((action) => `<answer>${action}</answer>`),
  );
}

export function playReplies<Task, Observation, Action>(
  world: World<Task, Observation, Action>,
  task: Task,
  replies: string[],
) {
  const game = world.start(task);
  const steps = replies.map((reply) => game.step(world.text.parse(reply, game.observe())) as Step);
  const context = { turn: replies.length, stepLimit: world.stepLimit, mustAnswer: false };
  return { game, steps, step: steps.at(-1), text: world.text.observation(game.observe(), context) };
}

/** Whether the replies win within the step limit, and not before the last of them. */
export function wins(world: World, task: unknown, replies: string[]) {
  const { steps } = playReplies(world, task, replies);
  const end = steps.findIndex((step) => step.stop);
  return end === replies.length - 1 && end < world.stepLimit && steps[end].stop === 'success';
}

/** The features that are set for each candidate of the agent's next decision, by label. It then picks `pick`. */
export function menuOf(agent, pick?: string) {
  const menu: Record<string, Record<string, number>> = {};
  agent.act(({ candidates, features, describe, label }) => {
    for (const candidate of candidates) {
      const row = new Float32Array(features.names.length);
      describe(candidate, row);
      const named = Object.entries<number>(features.at).map(([name, at]) => [name, +row[at].toFixed(3)]);
      menu[label(candidate)] = Object.fromEntries(named.filter(([, value]) => value !== 0));
    }
    return candidates.find((candidate) => label(candidate) === pick) ?? candidates[0];
  });
  return menu;
}

/** The claims that the agent's review backs with this kind of evidence. */
export function claimsWith(evidence: string, topics) {
  return topics.flatMap(({ options }) =>
    options.filter((option) => option.evidence === evidence).map(({ claim }) => claim.text),
  );
}
