import type { ReactNode } from 'react';
import { KINDS, METER_FOR, type FaultsPicture } from '../../../../envs/faults/game';
import { Frame, type InquiryProps } from './Frame';
import classes from './Inquiry.module.css';

const SYMBOLS = { wire: '—', resistor: 'R', capacitor: 'C' };
const MOST_TESTS_SHOWN = 6;

function describe({ kinds, at, found, tried }: FaultsPicture, left: number): string {
  const part = `part ${at + 1}, a ${kinds[at]}`;
  if (found) return `Found: ${part}, is broken.`;
  const suspects = left === 1 ? 'Only it is left.' : `${left} parts could still be the broken one.`;
  const needs = `${part}, which needs ${METER_FOR[kinds[at]]}`;
  return `${tried.length > 1 ? 'Stuck on' : 'At'} ${needs}. ${suspects}`;
}

export default function FaultsView(props: InquiryProps<FaultsPicture>): ReactNode {
  const { picture, trail } = props.board;
  const { kinds, broken, at, found, tried } = picture;
  const notShown = tried.length - MOST_TESTS_SHOWN;
  return (
    <Frame {...props} measure="Parts left">
      <ol className={`chips ${classes.chips}  ${classes.row}`}>
        {kinds.map((kind, part) => {
          const fits = found ? part === at : part >= at;
          return (
            <li
              key={part}
              title={`Part ${part + 1}, a ${kind}`}
              aria-current={part === at || undefined}
              data-truth={part === broken || undefined}
              data-fits={fits || undefined}
              data-out={!fits || undefined}
            >
              {part + 1}
              <b>{SYMBOLS[kind]}</b>
            </li>
          );
        })}
      </ol>
      <p className="muted">
        {KINDS.map((kind) => `${SYMBOLS[kind]} ${kind}`).join(', ')}. Outlined: the fault.
      </p>
      <p>{describe(picture, trail.at(-1)!.measure)}</p>
      {tried.length > 0 && (
        <ol className={`chips ${classes.chips}`} aria-label="Tests that showed nothing">
          {tried.slice(0, MOST_TESTS_SHOWN).map((test, index) => (
            <li key={index} data-stalled>
              {test}
            </li>
          ))}
          {notShown > 0 && <li>+{notShown} more</li>}
        </ol>
      )}
    </Frame>
  );
}
