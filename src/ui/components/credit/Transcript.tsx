import { Box } from '@mantine/core';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { noteText, turnReward, type Rollout, type ToolCall, type Turn } from '../../../core/rollout';
import { decoded } from '../../../logs/read/json';
import { callText, WRITTEN_CALL } from '../../../logs/read/messages';
import { isRow, toText } from '../../../logs/read/values';
import { LinkButton } from '../controls/buttons';
import { plural, signed, whole } from '../format';
import { locate } from './cell';
import { Marked, useFirstMark } from './Marked';
import classes from './TurnDetail.module.css';

/** Turns shown on either side of the chosen one, and characters shown of a text until it is opened. */
const NEIGHBOURS = 12;
const CLIP = { chosen: 1500, other: 400 };

/** A long text is cut short, and keeps what lies around its first mark. */
function Clipped({ text, clip }: { text: string; clip: number }): ReactNode {
  const [open, setOpen] = useState(false);
  const mark = useFirstMark(text);
  if (open || text.length <= 1.2 * clip) return <Marked text={text.trim()} />;
  const around = mark > clip - 40 ? text.slice(mark - 60, mark + 140) : '';
  const shown = around ? `${text.slice(0, clip / 2)} … ${around}` : text.slice(0, clip);
  return (
    <>
      <Marked text={`${shown}… `} />
      <LinkButton onClick={() => setOpen(true)}>show all {whole(text.length)} characters</LinkButton>
    </>
  );
}

function Passage({ label, text, clip }: { label: string; text?: string; clip: number }): ReactNode {
  if (!text) return null;
  return (
    <div className="labelled">
      <small>{label}</small>
      <p className="verbatim">
        <Clipped text={text} clip={clip} />
      </p>
    </div>
  );
}

function Call({ call, clip }: { call: ToolCall; clip: number }): ReactNode {
  const given = decoded(call.arguments);
  const named = isRow(given) ? Object.entries(given) : call.arguments ? [['', call.arguments]] : [];
  return (
    <div className="labelled">
      <small>Called</small>
      <Box className="verbatim" my={2} px={8} py={2} bd="1px solid var(--line)" bdrs="sm">
        <b>
          <Marked text={call.name} />
        </b>
        {named.map(([name, value]) => (
          <div key={name}>
            {name && <span className="muted">{name}: </span>}
            <Clipped text={toText(value)} clip={clip} />
          </div>
        ))}
      </Box>
    </div>
  );
}

/** The action's own words. Its calls are laid out apart. */
function wordsOf({ action, calls }: Turn): string {
  if (!calls) return action || '(nothing)';
  return calls
    .reduce((rest, call) => rest.replace(callText(call), ''), action.replace(WRITTEN_CALL, ''))
    .trim();
}

function rewardText(turn: Turn): string {
  const parts = Object.entries(turn.reward).filter(([, amount]) => amount !== 0);
  if (parts.length === 0) return '';
  const named = parts.map(([name, amount]) => `${name} ${signed(amount, 3)}`).join(', ');
  return ` · reward ${signed(turnReward(turn), 3)}${parts.some(([name]) => name !== 'outcome') ? ` (${named})` : ''}`;
}

interface Props {
  rollout: Rollout;
  /** The chosen one, counted over the whole rollout. */
  turn: number;
  label?: string;
}

/** An episode's text, scrolled to the chosen turn. */
export function Transcript({ rollout, turn: chosen, label = 'Transcript' }: Props): ReactNode {
  const { episode, index } = locate(rollout, chosen);
  const start = chosen - index;
  const box = useRef<HTMLDivElement>(null);
  const { turns, rules, note, closing, kind } = episode;
  // A language model in training reads its note in its opening, and no rules.
  const isExact = turns[0]?.written !== undefined;
  const [from, to] = [Math.max(0, index - NEIGHBOURS), Math.min(turns.length, index + NEIGHBOURS + 1)];
  useLayoutEffect(() => {
    const current = box.current!.querySelector<HTMLElement>('[aria-current]')!;
    box.current!.scrollTop = index === 0 ? 0 : current.offsetTop - 24;
  }, [index, start]);

  return (
    <div ref={box} className={`inset ${classes.transcript}`} role="region" aria-label={label} tabIndex={0}>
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
            <Passage label={turn.calls ? 'Said' : 'Did'} text={wordsOf(turn)} clip={clip} />
            {turn.calls?.map((call, place) => (
              <Call key={place} call={call} clip={clip} />
            ))}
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
