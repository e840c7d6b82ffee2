/** The small policy's rollouts. They run on the CPU, as a GPU readback per turn costs far more than the network. */
import { joined, range } from '../../core/math';
import type { Rollout } from '../../core/rollout';
import type { Playing } from '../contract';
import type { Network } from './network';
import { SmallPlayer, type Shared } from './player';
import { RowLog } from './rowLog';
import { Sampler, type DecisionTable } from './sampler';
import { STATE_FEATURES } from './state';

/** A plain loop, as the workers stand idle during the join and a typed array's `map` is several times slower. */
function renumbered(rowOf: Int32Array, numbers: Int32Array): Int32Array {
  const result = new Int32Array(rowOf.length);
  for (let slot = 0; slot < rowOf.length; slot++) result[slot] = numbers[rowOf[slot]];
  return result;
}

/** Numbers the distinct rows as one player of all the parts would, so the pool's size changes nothing. */
function joinDecisions(tables: DecisionTable[]): DecisionTable {
  const { width } = tables[0];
  const log = new RowLog(width);
  const columns = new Int32Array(range(width));
  const rowOf = tables.map((table) => {
    const numbers = new Int32Array(table.rows.length / width).map((_, row) =>
      log.find(table.rows, columns, row * width),
    );
    return table.rowOf ? renumbered(table.rowOf, numbers) : numbers;
  });
  return {
    width,
    rows: log.rows(),
    rowOf: joined(rowOf),
    candidates: joined(tables.map((table) => table.candidates)),
    choice: joined(tables.map((table) => table.choice)),
    logProb: joined(tables.map((table) => table.logProb)),
  };
}

export const playing: Playing<Network, DecisionTable> = {
  actor(network, { record, critic, temperature }) {
    const sampler = new Sampler(network, record, temperature);
    const shared: Shared = {
      sampler,
      critic,
      turnRows: [],
      state: new Float32Array(STATE_FEATURES.names.length),
    };
    return {
      // It gains nothing from company, and a group that is boiled down at once costs the collector nothing.
      together: 1,
      async play(pending) {
        const rollouts: Rollout[] = [];
        for (const rollout of pending) rollouts.push(await rollout.play(new SmallPlayer(rollout, shared)));
        return rollouts;
      },
      recorded: () => ({
        decisions: sampler.recorded(),
        states: critic?.rows(shared.turnRows) ?? new Float32Array(0),
      }),
    };
  },
  join: joinDecisions,
};
