import { useCallback, useEffect, useState } from 'react';
import { messageOf } from '../../core/errors';

export interface Answer<Value> {
  /** The latest answer, which stays while the next is on its way. */
  value?: Value;
  error?: string;
  pending: boolean;
}

/** Asks again whenever an input changes, after `delay` ms. An answer to an older question is dropped. */
export function useAnswer<Value>(
  question: () => Promise<Value>,
  inputs: unknown[],
  delay = 0,
): Answer<Value> {
  // eslint-disable-next-line react-hooks/exhaustive-deps -- the rule checks the callers' inputs instead
  const ask = useCallback(question, inputs);
  const [state, setState] = useState<{ to?: typeof ask; value?: Value; error?: string }>({});
  useEffect(() => {
    let current = true;
    const send = (): void =>
      void ask().then(
        (value) => current && setState({ to: ask, value }),
        (error) => current && setState(({ value }) => ({ to: ask, value, error: messageOf(error) })),
      );
    const timer = delay > 0 ? setTimeout(send, delay) : void send();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [ask, delay]);
  return { value: state.value, error: state.error, pending: state.to !== ask };
}
