import { expect, test } from 'vitest';
import { startBackend } from '../../src/training/backend';
import { initialCheckpoint } from '../../src/training/basePolicy';
import { playingNetworks } from '../../src/training/checkpoint';
import { learnFrom } from './learner/fixtures';
import { trainingSpecs } from '../../src/training/specs';
import { presetConfig, TRAINING_PRESETS } from '../../src/training/presets';
import { Runner } from '../../src/rollouts/runner';
import { localSource } from '../../src/training/source';
import { buffersOf, joinBatches } from '../../src/rollouts/batch';
import { POLICIES } from '../../src/policies/registry';

await startBackend('wasm');

test.each([...TRAINING_PRESETS.keys()])(
  '%s: parts played apart join into the very same batch',
  async (preset) => {
    const changes = {
      'batch.groups': 4,
      'batch.rollouts': 3,
      'credit.estimator': 'gae',
      'policy.imitationSteps': 0,
    };
    const config = presetConfig(preset, changes);
    const runner = await Runner.load({ config });
    const source = localSource(runner);
    const checkpoint = await initialCheckpoint(runner);
    const specs = trainingSpecs(config, checkpoint);
    const play = async (...bounds) => {
      const part = await source.batch(specs.slice(...bounds), playingNetworks(checkpoint));
      return structuredClone(part, { transfer: buffersOf(part) });
    };
    const playing = await POLICIES[config.policy.kind].loadPlaying();
    const whole = await play(0);
    expect(joinBatches([await play(0, 1), await play(1, 3), await play(3)], playing)).toEqual(whole);

    // The learner sees the probabilities that the players saw.
    const oneStep = { ...config, optimiser: { ...config.optimiser, steps: 1 } };
    expect(Math.abs((await learnFrom(whole, checkpoint, oneStep)).optimisation.kl)).toBeLessThan(1e-6);
  },
);
