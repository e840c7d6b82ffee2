import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { clamp } from '../../../core/math';
import classes from './CreditMap.module.css';

interface Props {
  label: string;
  /** The last turn kept, of `length`. */
  kept: number;
  length: number;
  tabbable: boolean;
  onMove(kept: number): void;
}

/** The end of an episode, which can be dragged along its row of cells. */
export function CutHandle({ label, kept, length, tabbable, onMove }: Props): ReactNode {
  const moveTo = (turn: number): void => {
    const next = clamp(turn, 0, length - 1);
    if (next !== kept) onMove(next);
  };
  const drag = ({ currentTarget, pointerId, clientX }: PointerEvent<HTMLElement>): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const row = currentTarget.parentElement!.getBoundingClientRect();
    moveTo(Math.round(((clientX - row.left) / row.width) * length) - 1);
  };
  const press = (event: KeyboardEvent): void => {
    const turn = { ArrowLeft: kept - 1, ArrowRight: kept + 1, Home: 0, End: length - 1 }[event.key];
    if (turn === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    moveTo(turn);
  };
  return (
    <span
      role="slider"
      className={classes.handle}
      style={{ left: `${(100 * (kept + 1)) / length}%` }}
      title="Drag to cut"
      aria-label={label}
      aria-valuemin={1}
      aria-valuemax={length}
      aria-valuenow={kept + 1}
      aria-valuetext={`${kept + 1} of ${length} turns kept`}
      tabIndex={tabbable ? 0 : -1}
      data-cuts={kept < length - 1 || undefined}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={press}
    />
  );
}
