/** A person plays one rollout of a group, and a trainable policy plays the rest, if it can play there. */
import { range } from '../../core/math';
import type { Rollout } from '../../core/rollout';
import { DEFAULT_PROMPTS } from '../../policies/llm/prompts';
import type { Choice } from '../../policies/person/forms';
import { initialCheckpoint } from '../basePolicy';
import type { Registry } from '../registry';
import { trainingSpecs } from '../specs';
import { Runner } from '../../rollouts/runner';
import type { Networks, Setup } from '../../rollouts/spec';
import { batchOf } from '../../rollouts/batch';
import { environmentsOf } from '../config/schema';
import { creditBatch } from './credit';
import type { BatchProgress } from './llmRun';
import { textActor, type Speaker } from '../../policies/llm/textPlayer';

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
  /** Where no policy can play, the person's earlier tries at this round's tasks are the peers. */
  earlier?: Rollout[];
}

export async function playPerson(
  { setup, label, update, policy, earlier = [] }: Round,
  ask: (question: Question) => Promise<string>,
  registry?: Registry,
): Promise<BatchProgress> {
  const { config } = setup;
  const runner = await Runner.load(setup, { registry });
  const mixed = environmentsOf(config).length;
  const sized = {
    ...config,
    batch: { ...config.batch, groups: mixed, rollouts: Math.max(config.batch.rollouts, 1 + FEWEST_PEERS) },
  };
  const spec = trainingSpecs(sized, { update: update - 1 })[(update - 1) % mixed];
  const { text: gameText } = runner.worldOf(spec);

  let soFar: Rollout = { episodes: [] };
  const speak: Speaker = async (dialogue, observation, context) => {
    const solving = observation !== undefined;
    const text = await ask({
      rollout: soFar,
      prompt: solving ? dialogue[dialogue.length - 1].content : undefined,
      choices: solving ? gameText.choices(observation, context) : [],
      mustAnswer: context?.mustAnswer ?? false,
    });
    // A turn weighs as one decision, however many words it took.
    return { text, tokens: 1 };
  };
  const onTurn = (rollout: Rollout): void => void (soFar = rollout);
  const [own] = await textActor(DEFAULT_PROMPTS, speak).play([
    runner.pending(spec, 0, { withText: true, onTurn }),
  ]);

  const rollouts: Rollout[] = [{ ...own, label }, ...earlier];
  if (!runner.refusal(policy?.kind)) {
    const actor = await runner.actor({
      policy: policy ?? (await initialCheckpoint(runner)).base,
    });
    const pending = range(spec.rollouts).map((index) => runner.pending(spec, index, { withText: true }));
    rollouts.push(...(await actor.play(pending.slice(1))));
  }
  return creditBatch(
    runner,
    update,
    batchOf([runner.settle(spec, rollouts)], (rollout) => rollout.label === label),
  );
}
