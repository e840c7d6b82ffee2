/** The smallest policy: a table with a row of logits for each turn, over the environment's ready replies. */
import * as tf from '@tensorflow/tfjs';
import * as z from 'zod';
import { joined, maximum, sum } from '../src/core/math';
import type { Rollout } from '../src/core/rollout';
import {
  definePolicy,
  type Decisions,
  type Learning,
  type Model,
  type Playing,
} from '../src/policies/contract';

interface Table extends Model {
  turns: number;
  actions: number;
}

interface Picks extends Decisions {
  turn: Int32Array;
  action: Int32Array;
}

const playing: Playing<Table, Picks> = {
  actor({ weights, actions }) {
    const picks: { turn: number; action: number; logProb: number }[] = [];
    return {
      together: 1,
      async play(pending) {
        const rollouts: Rollout[] = [];
        for (const { world, rng, play } of pending) {
          const rollout = await play({
            begin() {},
            act({ turn }, _, observation, recorded) {
              const odds = weights.subarray(turn * actions, (turn + 1) * actions).map(Math.exp);
              const action = rng.weighted(odds);
              picks.push({ turn, action, logProb: Math.log(odds[action] / sum(odds)) });
              const reply = recorded?.turn.action ?? world.text.choices(observation)[action]?.reply ?? '';
              return { action: world.text.parse(reply, observation), tokens: 1 };
            },
            writeNote: () => ({ action: [], tokens: 0 }),
          });
          rollouts.push(rollout);
        }
        return rollouts;
      },
      recorded: () => ({
        states: new Float32Array(0),
        decisions: {
          turn: Int32Array.from(picks, ({ turn }) => turn),
          action: Int32Array.from(picks, ({ action }) => action),
          logProb: Float32Array.from(picks, ({ logProb }) => logProb),
        },
      }),
    };
  },
  join: (parts) => ({
    turn: joined(parts.map(({ turn }) => turn)),
    action: joined(parts.map(({ action }) => action)),
    logProb: joined(parts.map(({ logProb }) => logProb)),
  }),
};

const learning: Learning<Table, Picks> = {
  async base({ environments }, { rng }) {
    const worlds = environments.map(({ world }) => world);
    const games = await Promise.all(
      worlds.map((world) => world.start(world.createTasks(rng, 1, 'train')[0])),
    );
    const openings = worlds.map((world, index) => world.text.choices(games[index].observe()));
    const turns = maximum(worlds.map(({ stepLimit }) => stepLimit));
    const actions = maximum(openings.map(({ length }) => length));
    return { kind: 'turn-table', turns, actions, weights: new Float32Array(turns * actions) };
  },

  prepare({ turn, action }, { turns, actions }, { length = turn.length }) {
    const oneHot = (indices: Int32Array, depth: number): tf.Tensor =>
      tf
        .oneHot(indices, depth)
        .toFloat()
        .pad([
          [0, length - indices.length],
          [0, 0],
        ]);
    const [rows, chosen] = [oneHot(turn, turns), oneHot(action, actions)];
    const pass = (weights: tf.Tensor): [tf.Tensor, tf.Tensor] => {
      const logProbs = rows.matMul(weights.reshape([turns, actions]).logSoftmax());
      return [logProbs.mul(chosen).sum(1), logProbs.exp().mul(logProbs).sum(1).neg()];
    };
    return (weights) => {
      const [logProb, entropy] = pass(weights);
      return {
        logProb,
        entropy,
        backward: (slope, entropySlope = tf.scalar(0)) =>
          tf.grad((at: tf.Tensor) => {
            const [logProbAt, entropyAt] = pass(at);
            return logProbAt.mul(slope).add(entropyAt.mul(entropySlope)).sum();
          })(weights),
      };
    };
  },
};

export const turnTable = definePolicy({
  name: 'turn-table',
  title: 'A table by turn',
  options: {},
  stored: z.object({ turns: z.int(), actions: z.int() }),
  shapes: ({ turns, actions }: Table) => ({ logits: [turns, actions] }),
  loadPlaying: async () => playing,
  loadLearning: async () => learning,
});
