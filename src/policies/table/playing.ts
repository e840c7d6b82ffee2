import { InputError } from '../../core/errors';
import { joined, rounded } from '../../core/math';
import type { Rollout } from '../../core/rollout';
import type { TurnContext, World } from '../../envs/contract';
import { ACTION_NAMES } from '../../envs/probes/probe';
import { solve, type Solution } from '../../envs/probes/solve';
import type { ProbeObservation } from '../../envs/probes/world';
import type { Playing, PendingRollout, Valuer } from '../contract';
import type { Player } from '../player';
import { probabilitiesOf, type Picks, type Table } from './model';

function checkFits({ states, actions }: Table, { probe }: World): void {
  if (probe?.states !== states || probe.actions !== actions)
    throw new InputError(
      `This table has ${states} states of ${actions} actions, so it cannot play a probe of another size.`,
    );
}

export const playing: Playing<Table, Picks> = {
  actor(table, { record, critic, temperature }) {
    const { states, actions } = table;
    const probabilities = probabilitiesOf(table, temperature);
    const rows = Array.from({ length: states }, (_, state) =>
      probabilities.subarray(state * actions, (state + 1) * actions),
    );
    const picks = {
      state: [] as number[],
      action: [] as number[],
      logProb: [] as number[],
      criticRow: [] as number[],
    };
    let solution: Solution | undefined;

    function assess(
      state: number,
      { turn, stepLimit }: TurnContext,
    ): ReturnType<Valuer['assess']> | undefined {
      if (!critic) return undefined;
      const features = new Float32Array(1 + states);
      [features[0], features[1 + state]] = [turn / stepLimit, 1];
      return critic.assess(features);
    }

    function playerAt({ rng, explain }: PendingRollout): Player {
      let latest = 0;
      return {
        begin() {},
        observe: (observation) => void (latest = (observation as ProbeObservation).state),
        act(context, _, observation, recorded) {
          const { state } = observation as ProbeObservation;
          const assessed = assess(state, context);
          const drawn = rng.weighted(rows[state]);
          const action = recorded ? recorded.turn.decisions![0].choice : drawn;
          if (record) {
            picks.state.push(state);
            picks.action.push(action);
            picks.logProb.push(Math.log(rows[state][action]));
            if (assessed) picks.criticRow.push(assessed.row);
          }
          const decisions = explain
            ? [
                {
                  question: 'Which action?',
                  labels: [...ACTION_NAMES.slice(0, actions)],
                  probabilities: Array.from(rows[state], rounded),
                  choice: action,
                },
              ]
            : undefined;
          return { action, tokens: 1, decisions, value: assessed?.value };
        },
        value: (context) => assess(latest, context)?.value,
        writeNote: () => ({ action: [], tokens: 0 }),
      };
    }

    return {
      together: 1,
      async play(pending) {
        const rollouts: Rollout[] = [];
        for (const rollout of pending) {
          checkFits(table, rollout.world);
          rollouts.push(await rollout.play(playerAt(rollout)));
        }
        return rollouts;
      },
      solve: (probe) => (solution ??= solve(probe, probabilities)),
      recorded: () => ({
        decisions: {
          state: Int32Array.from(picks.state),
          action: Int32Array.from(picks.action),
          logProb: Float32Array.from(picks.logProb),
        },
        states: critic?.rows(picks.criticRow) ?? new Float32Array(0),
      }),
    };
  },
  join: (parts) => ({
    state: joined(parts.map(({ state }) => state)),
    action: joined(parts.map(({ action }) => action)),
    logProb: joined(parts.map(({ logProb }) => logProb)),
  }),
};
