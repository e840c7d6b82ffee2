import type { ReactNode } from 'react';
import type { Episode } from '../../core/rollout';

export default function BeliefChart({ episode }: { episode: Episode }): ReactNode {
  return episode.cut?.reason;
}
