import { Anchor } from '@mantine/core';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { noteText, turnReward, type Episode, type Turn } from '../../core/rollout';
import { plural, signed, whole } from '../shared/format';
import classes from './TurnDetail.module.css';

/** Turns shown on either side of the chosen one, and characters shown of a text until it is opened. */
const NEIGHBOURS = 12;
const CLIP = { chosen: 600, other: 300 };

function Passage({ label, text, clip }: { label: string; text?: string; clip: number }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!text) return null;
  const clipped = !open && text.length > 1.2 * clip;
  return (
    <div className={classes.passage}>
      <span>{label}</span>
      <p className="verbatim">
        {clipped ? `${text.slice(0, clip)}… ` : text.trim()}
        {clipped && (
          <Anchor component="button" inherit underline="always" onClick={() => setOpen(true)}>
            show {whole(text.length - clip)} more characters
          </Anchor>
        )}
      </p>
    </div>
  );
}

function rewardText(turn: Turn): string {
  const parts = Object.entries(turn.reward).filter(([, amount]) => amount !== 0);
  if (parts.length === 0) return '';
  const named = parts.map(([name, amount]) => `${name} ${signed(amount, 3)}`).join(', ');
  return ` · reward ${signed(turnReward(turn), 3)}${parts.some(([name]) => name !== 'outcome') ? ` (${named})` : ''}`;
}

interface Props {
  episode: Episode;
  /** The chosen turn's index in the episode, and the episode's first turn in the rollout. */
  index: number;
  start: number;
}

/** An episode's text, scrolled to the chosen turn. */
export function Transcript({ episode, index, start }: Props): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const { turns, rules, note, closing, kind } = episode;
  // A language model in training reads its note in its opening, and no rules.
  const isExact = turns[0]?.written !== undefined;
  const [from, to] = [Math.max(0, index - NEIGHBOURS), Math.min(turns.length, index + NEIGHBOURS + 1)];
  useLayoutEffect(() => {
    const chosen = box.current!.querySelector<HTMLElement>('[aria-current]')!;
    box.current!.scrollTop = index === 0 ? 0 : chosen.offsetTop - 24;
  }, [index, start]);

  return (
    <div ref={box} className={classes.transcript} role="region" aria-label="Transcript" tabIndex={0}>
      <Passage label={isExact ? 'Saw' : 'Rules'} text={rules} clip={isExact ? Infinity : CLIP.other / 2} />
      {kind === 'solve' && note && !isExact && (
        <Passage label="Note" text={noteText(note)} clip={CLIP.other} />
      )}
      {from > 0 && <h4>{plural(from, 'earlier turn')} left out</h4>}
      {turns.slice(from, to).map((turn, offset) => {
        const at = from + offset;
        const clip = at === index ? CLIP.chosen : CLIP.other;
        return (
          <div key={start + at} className={classes.turn} aria-current={at === index || undefined}>
            <h4 className="numeric">
              Turn {start + at + 1}
              {turn.masked && ' · masked'}
              {rewardText(turn)}
            </h4>
            <Passage label="Saw" text={turn.observation} clip={clip} />
            <Passage label="Thought" text={turn.reasoning} clip={clip} />
            <Passage label="Did" text={turn.action || '(nothing)'} clip={clip} />
          </div>
        );
      })}
      {to < turns.length ? (
        <h4>{plural(turns.length - to, 'later turn')} left out</h4>
      ) : (
        <Passage label="End" text={closing} clip={CLIP.other} />
      )}
    </div>
  );
}
