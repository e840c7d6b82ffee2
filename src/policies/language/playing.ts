/** The language model's rollouts. They advance in lock-step, so the decoder writes a turn of all of them at once. */
import type { Rollout } from '../../core/rollout';
import type { Playing, PendingRollout } from '../contract';
import { inLockStep } from '../lockStep';
import { onGpu } from '../tensors/shapes';
import { joinContexts, packContexts, type Context, type Contexts } from './contexts';
import { cpuDecoder } from './decoding/cpu';
import type { Reply, Request } from './decoding/decoder';
import { gpuDecoder } from './decoding/gpu';
import type { LanguageModel } from './model';
import { LanguagePlayer } from './player';
import { Tokenizer } from './tokenizer';

export const playing: Playing<LanguageModel, Contexts> = {
  actor(model, { record, critic, temperature }) {
    const decoder = onGpu() ? gpuDecoder : cpuDecoder;
    const { together } = decoder;
    const tokenizer = new Tokenizer(model.words);
    const contexts: Context[] = [];
    const turnRows: number[] = [];

    async function playTogether(pending: PendingRollout[]): Promise<Rollout[]> {
      const players: LanguagePlayer[] = [];
      const rollouts = await inLockStep<Request, Reply, Rollout>(
        pending.map((rollout, index) => (ask) => {
          players[index] = new LanguagePlayer(rollout, tokenizer, ask, temperature, critic);
          return rollout.play(players[index]);
        }),
        (requests) => decoder.write(model, requests, temperature),
      );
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
