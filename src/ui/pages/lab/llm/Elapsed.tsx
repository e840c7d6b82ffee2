import { useInterval } from '@mantine/hooks';
import { useState, type ReactNode } from 'react';

/** A reply that comes sooner needs no clock. */
const SHOWN_FROM = 2;

/** Counts the seconds that a request has waited. `since` is a time from `Date.now`. */
export function Elapsed({ since, timeout }: { since: number; timeout: number }): ReactNode {
  const [now, setNow] = useState(since);
  useInterval(() => setNow(Date.now()), 500, { autoInvoke: true });
  const seconds = Math.floor((now - since) / 1000);
  if (seconds < SHOWN_FROM) return null;
  return (
    <span role="timer" className="numeric">
      No reply for {seconds} s. The time-out is {timeout} s.
    </span>
  );
}
