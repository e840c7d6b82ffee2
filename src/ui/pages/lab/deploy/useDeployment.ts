import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../../core/errors';
import type { Model } from '../../../../policies/contract';
import type { Config } from '../../../../training/config/schema';
import type { Deployment, NoteEdits } from '../../../../experiments/deploy';
import type { Connection } from '../../../../workers/connection';
import { openWorker } from '../../../../workers/open';
import type * as Evaluator from '../../../../workers/roles/evaluator';

interface Played {
  deployment?: Deployment;
  failure?: string;
}

/** Plays the sequence in a worker whenever anything changes. The last one stays on show meanwhile. */
export function useDeployment(
  config: Config,
  policy: Model | undefined,
  sequence: number,
  edits: NoteEdits,
): Played {
  const [played, setPlayed] = useState<Played>({});
  const worker = useRef<Connection<typeof Evaluator>>(undefined);
  const close = (): void => {
    worker.current?.close();
    worker.current = undefined;
  };

  useEffect(() => close, []);
  useEffect(() => {
    if (!policy) return;
    let wanted = true;
    worker.current ??= openWorker('evaluator');
    worker.current.api.deploy({ config }, policy, sequence, edits).then(
      (deployment) => wanted && setPlayed({ deployment }),
      (error) => {
        if (!wanted) return;
        close();
        setPlayed({ failure: messageOf(error) });
      },
    );
    return () => void (wanted = false);
  }, [config, policy, sequence, edits]);
  return played;
}
