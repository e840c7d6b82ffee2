/** A person plays one rollout of a group, and a trainable policy plays the rest, if it can play there. */
import { range } from '../../core/math';
import type { Rollout } from '../../core/rollout';
import { DEFAULT_PROMPTS } from '../../policies/llm/prompts';
import type { Choice } from '../../policies/person/forms';
import { initialCheckpoint } from '../basePolicy';
import { trainingSpecs } from '../loop';
import { Runner } from '../../rollouts/runner';
import type { Networks, Setup } from '../../rollouts/spec';
import { playRollout } from '../../rollouts/play';
import { localWorkshop } from '../source';
import { environmentsOf } from '../config/schema';
import { creditBatch } from './credit';
import type { BatchProgress } from './llmRun';
import { TextPlayer, type Speaker } from '../../policies/llm/textPlayer';

const FEWEST_PEERS = 3;

/** What the person is asked. They see what a model would, and nothing hidden. */
export interface Question {
  /** The rollout so far. */
  rollout: Rollout;
  /** The observation, or undefined when it is time to rewrite the note. */
  prompt?: string;
  choices: Choice[];
  /** The task ends after this reply, so a question would be lost. */
  mustAnswer: boolean;
}

export interface Round {
  setup: Setup;
  /** What the person's rollout is called. */
  label: string;
  /** Counted from 1. Each round has its own tasks. */
  update: number;
  /** The peers' weights. By default, the base policy's. */
  policy?: Networks['policy'];
}

export async function playPerson(
  { setup, label, update, policy }: Round,
  ask: (question: Question) => Promise<string>,
): Promise<BatchProgress> {
  const { config } = setup;
  const runner = await Runner.load(setup);
  const mixed = environmentsOf(config).length;
  const sized = {
    ...config,
    batch: { ...config.batch, groups: mixed, rollouts: Math.max(config.batch.rollouts, 1 + FEWEST_PEERS) },
  };
  const spec = trainingSpecs(sized, { update: update - 1 })[(update - 1) % mixed];
  const plan = runner.plan(spec, 0, { withText: true });

  let soFar: Rollout = { episodes: [] };
  const speak: Speaker = async (dialogue, observation, context) => {
    const solving = observation !== undefined;
    const text = await ask({
      rollout: soFar,
      prompt: solving ? dialogue[dialogue.length - 1].content : undefined,
      choices: solving ? plan.world.text.choices(observation, context) : [],
      mustAnswer: context?.mustAnswer ?? false,
    });
    // A turn weighs as one decision, however many words it took.
    return { text, tokens: 1 };
  };
  const player = new TextPlayer(plan.world, DEFAULT_PROMPTS, speak);
  const own = await playRollout({ ...plan, onTurn: (rollout) => (soFar = rollout) }, player);

  const rollouts: Rollout[] = [{ ...own, label }];
  if (!runner.refusal(policy?.kind)) {
    const actor = await runner.actor({
      policy: policy ?? (await initialCheckpoint(localWorkshop(runner))).base,
    });
    const pending = range(spec.rollouts).map((index) => runner.pending(spec, index, { withText: true }));
    rollouts.push(...(await actor.play(pending.slice(1))));
  }
  return creditBatch(runner, update, [runner.settle(spec, rollouts)], (rollout) => rollout.label === label);
}
