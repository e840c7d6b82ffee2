import type { LakeTask } from '../../src/envs/lake/game';
import { distancesToGoal, neighbour } from '../../src/envs/lake/map';
import type { Fixture } from './fixture';

export default {
  variants: [{ level: 'easy' }, { level: 'hard' }],
  twin: (task, rng) => ({ ...task, mapping: rng.shuffled(task.mapping) }),
  winningReplies({ map, mapping }) {
    const distances = distancesToGoal(map);
    const replies = [];
    for (let cell = map.start; cell !== map.goal;) {
      const code = mapping.findIndex(
        (direction) => distances[neighbour(map.side, cell, direction)] < distances[cell],
      );
      replies.push(`<answer>Direction ${code + 1}</answer>`);
      cell = neighbour(map.side, cell, mapping[code]);
    }
    return replies;
  },
} satisfies Fixture<LakeTask>;
