import { range } from '../../src/core/math';
import { ENVIRONMENTS } from '../../src/envs/registry';
import type { Config } from '../../src/training/config/schema';
import { Runner } from '../../src/rollouts/runner';
import { groupSpecs } from '../../src/rollouts/spec';
import type { Chat } from './scriptedServer';

export const NOTE = 'Mind the holes. <b>Not bold</b> {note}';

const probeFixture = ({ probe, text }) => ({
  winningReplies() {
    const replies = [];
    for (let node = 0; node !== undefined && replies.length < probe.horizon;) {
      const action = range(probe.actions).find((one) => probe.move(node, one).verdict !== 'wrong');
      replies.push(text.format(action));
      node = probe.move(node, action).next;
    }
    return replies;
  },
});

/** For each task of a run: the text that opens it, and the replies that win it. */
export async function solutions(config: Config) {
  const runner = await Runner.load({ config });
  const shared = { split: 'train', rollouts: 1, progress: 0 } as const;
  const specs = range(config.updates).flatMap((index) =>
    groupSpecs(config, `update ${index + 1}`, config.batch.groups, shared),
  );
  const found: { rules: string; opening: string; replies: string[] }[] = [];
  for (const spec of specs) {
    const { world, tasks } = runner.plan(spec, 0);
    const { winningReplies } = world.probe
      ? probeFixture(world)
      : (await import(`../envs/${spec.environment}.fixture.ts`)).default;
    const full =
      config.textStyle === 'full'
        ? world
        : await ENVIRONMENTS[spec.environment].load(config[spec.environment], {});
    for (const task of tasks) {
      const first = world.start(task).observe();
      const opening = world.text.observation(first, {
        turn: 0,
        stepLimit: world.stepLimit,
        mustAnswer: false,
      });
      // The fixtures' replies are in full text.
      const replies = winningReplies(task).map((reply) =>
        world.text === full.text
          ? reply
          : `Let me think.\n${world.text.format(full.text.parse(reply, first), first)}`,
      );
      found.push({ rules: world.text.rules(first), opening, replies });
    }
  }
  return found;
}

/** A model that knows every task of the run, and recognises each by its text alone. */
export async function winner(config: Config) {
  const known = await solutions(config);
  return ({ messages }: Chat): string => {
    if (messages[0].role !== 'system') return `Here it is. <note>${NOTE}</note>`;
    const task = known.find(
      ({ rules, opening }) => messages[0].content.includes(rules) && messages[1].content === opening,
    );
    return task?.replies[messages.length / 2 - 1] ?? 'I do not know this task.';
  };
}
