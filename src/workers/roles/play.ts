/** Runs the environment for a person, then a trainable policy's rollouts and the credit. */
import { playPerson } from '../../training/players/person';
import { startWorkerBackend } from '../backend';
import { registry } from '../registry';

export const play: typeof playPerson = async (round, ask) => {
  await startWorkerBackend('wasm');
  return playPerson(round, ask, registry);
};
