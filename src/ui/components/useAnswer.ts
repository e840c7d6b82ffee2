import { useCallback, useEffect, useState } from 'react';
import { messageOf } from '../../core/errors';

export interface Answer<Value> {
  /** The latest answer, which stays while the next is on its way. */
  value?: Value;
  error?: string;
  pending: boolean;
}

/** Asks again whenever an input changes, after `delay` ms. An older question's signal aborts, and its answer is dropped. */
export function useAnswer<Value>(
  question: (outdated: AbortSignal) => Promise<Value>,
  inputs: unknown[],
  delay = 0,
): Answer<Value> {
  // eslint-disable-next-line react-hooks/exhaustive-deps -- the rule checks the callers' inputs instead
  const ask = useCallback(question, inputs);
  const [state, setState] = useState<{ to?: typeof ask; value?: Value; error?: string }>({});
  useEffect(() => {
    const outdating = new AbortController();
    const { signal } = outdating;
    const send = (): void =>
      void ask(signal).then(
        (value) => signal.aborted || setState({ to: ask, value }),
        (error) => signal.aborted || setState(({ value }) => ({ to: ask, value, error: messageOf(error) })),
      );
    const timer = delay > 0 ? setTimeout(send, delay) : void send();
    return () => {
      outdating.abort();
      clearTimeout(timer);
    };
  }, [ask, delay]);
  return { value: state.value, error: state.error, pending: state.to !== ask };
}
