import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../../core/errors';
import type { Calls, Connection } from '../../../../workers/connection';
import { openWorker } from '../../../../workers/open';
import type * as Role from '../../../../workers/roles/evaluator';

export type Evaluator = Calls<typeof Role>;

/** Asks a worker whenever `ask` changes. The last result stays on show meanwhile. */
export function useEvaluator<Result>(ask: (evaluator: Evaluator) => Promise<Result>): {
  result?: Result;
  failure?: string;
} {
  const [answer, setAnswer] = useState({});
  const worker = useRef<Connection<typeof Role>>(undefined);
  const close = (): void => {
    worker.current?.close();
    worker.current = undefined;
  };

  useEffect(() => close, []);
  useEffect(() => {
    let wanted = true;
    worker.current ??= openWorker('evaluator');
    ask(worker.current.api).then(
      (result) => wanted && setAnswer({ result }),
      (error) => {
        if (!wanted) return;
        close();
        setAnswer({ failure: messageOf(error) });
      },
    );
    return () => void (wanted = false);
  }, [ask]);
  return answer;
}
