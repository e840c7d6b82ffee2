/** The language model's rollouts. They advance in lock-step, so each token of all of them is one pass. */
import { maximum } from '../../core/math';
import type { Rollout } from '../../core/rollout';
import type { Playing, PendingRollout } from '../contract';
import { inLockStep } from '../lockStep';
import { onGpu } from '../tensors/shapes';
import { joinContexts, packContexts, type Context, type Contexts } from './contexts';
import { Decoder, type Answer, type Question } from './decoder';
import type { LanguageModel } from './model';
import { LanguagePlayer, longestContext } from './player';
import { Tokenizer } from './tokenizer';

export const playing: Playing<LanguageModel, Contexts> = {
  actor(model, { record, critic, temperature }) {
    // A GPU waits for a readback after each token, so it takes as many rollouts as it can.
    const together = onGpu() ? 1024 : 128;
    const tokenizer = new Tokenizer(model.words);
    const contexts: Context[] = [];
    const turnRows: number[] = [];

    async function playTogether(pending: PendingRollout[]): Promise<Rollout[]> {
      const longest = maximum(pending.map(({ world }) => longestContext(world.brief!, world.stepLimit)));
      const decoder = new Decoder(model, pending.length, longest);
      const players: LanguagePlayer[] = [];
      const rollouts = await inLockStep<Question, Answer, Rollout>(
        pending.map((rollout, slot) => (ask) => {
          players[slot] = new LanguagePlayer(
            rollout,
            tokenizer,
            (question) => ask({ slot, ...question }),
            temperature,
            critic,
          );
          return rollout.play(players[slot]);
        }),
        (questions) => decoder.answer(questions),
      ).finally(() => decoder.dispose());
      for (const player of record ? players : []) {
        contexts.push(...player.contexts);
        turnRows.push(...player.turnRows);
      }
      return rollouts;
    }

    return {
      together,
      async play(pending) {
        const rollouts: Rollout[] = [];
        while (rollouts.length < pending.length)
          rollouts.push(...(await playTogether(pending.slice(rollouts.length, rollouts.length + together))));
        return rollouts;
      },
      recorded: () => ({
        decisions: packContexts(contexts),
        states: critic?.rows(turnRows) ?? new Float32Array(0),
      }),
    };
  },
  join: joinContexts,
};
