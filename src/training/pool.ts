import { BUILT_IN } from './registry';
import { joinBatches } from '../rollouts/batch';
import type { RolloutSource } from './source';

/** Gives each member a run of neighbouring groups or shards, so that the joined result is the same for any number of them. */
export function poolSource(members: RolloutSource[], registry = BUILT_IN): RolloutSource {
  const share = <Item, Result>(
    items: Item[],
    play: (member: RolloutSource, part: Item[]) => Promise<Result>,
  ): Promise<Result[]> => {
    const busy = members.slice(0, items.length);
    const border = (index: number): number => Math.floor((index * items.length) / busy.length);
    return Promise.all(
      busy.map((member, index) => play(member, items.slice(border(index), border(index + 1)))),
    );
  };
  return {
    batch: async (specs, networks, options) =>
      joinBatches(
        await share(specs, (member, part) => member.batch(part, networks, options)),
        await registry.policies[networks.policy.kind].loadPlaying(),
      ),
    tallies: async (specs, networks) =>
      (await share(specs, (member, part) => member.tallies(part, networks))).flat(),
    gradients: async (job) =>
      (await share(job.shards, (member, shards) => member.gradients({ ...job, shards }))).flat(),
  };
}
