import { Flex, Pagination, VisuallyHidden } from '@mantine/core';
import { useState, type CSSProperties, type KeyboardEvent, type ReactNode } from 'react';
import { clamp, largestSize, maximum, range, sum } from '../../../core/math';
import {
  rolloutName,
  rolloutReward,
  turnsOf,
  type Episode,
  type Group,
  type GroupCredit,
} from '../../../core/rollout';
import { advantageColour, NEGATIVE, POSITIVE } from '../colours';
import { fixed, signed } from '../format';
import { cellKey, episodeStarts, lastKept, type Cell } from './cell';
import { glyphOf, GLYPHS, toolInitials } from './cellFaces';
import classes from './CreditMap.module.css';
import { CutHandle } from './CutHandle';
import { useHighlight } from './highlight';
import { Marked } from './Marked';
import { Scale } from './Scale';

/** What a view adds to a cell: a corner mark, a hatching, and words for its label. */
export interface Annotation {
  marked?: boolean;
  unsure?: boolean;
  /** A search found something in it. */
  isHit?: boolean;
  /** It has no value yet. */
  blank?: boolean;
  text?: string;
}

export interface CreditMapProps {
  group: Group;
  credit: GroupCredit;
  selected?: Cell;
  onSelect(cell: Cell): void;
  label?: string;
  /** What the colours measure. */
  quantity?: string;
  /** The rollouts' indices, top to bottom. */
  order?: number[];
  /** Rollouts to point out. */
  flagged?: Set<number>;
  annotate?(cell: Cell): Annotation;
  /** The meaning of the annotations, for the legend. */
  marks?: string[];
  /** Rollouts of one turn show the start of what they said. */
  hasPreviews?: boolean;
  /** Gives each episode a handle, to drag to the last turn that should be kept. */
  onCut?(rollout: number, episode: number, kept: number): void;
}

const MOVES: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** A larger group is paged, so that drawing it stays instant. */
const CELLS_PER_PAGE = 1200;
/** Rows of up to this many turns have room for a number in each cell. */
const NUMBERED_UP_TO = 10;

/** Rows of up to this many turns have room for a tool's name. */
const NAMED_UP_TO = 12;
const PREVIEW = 160;

/** In rem, for rows of so many turns. */
function cellWidth(turns: number, hasTools: boolean): number {
  if (hasTools) return turns <= NAMED_UP_TO ? 4.4 : 1.6;
  return turns <= 4 ? 4 : turns <= NUMBERED_UP_TO ? 2.35 : turns <= 24 ? 1.25 : 1.05;
}

/** A group's rollouts as rows, and their turns as cells coloured by advantage. */
export function CreditMap(props: CreditMapProps): ReactNode {
  const { group, credit, selected, onSelect, flagged, annotate, onCut } = props;
  const { label = 'Credit map', quantity = 'advantage', order = range(credit.length), marks = [] } = props;
  const lit = useHighlight((highlight) => (highlight.credit === credit ? highlight.cells : undefined));
  const reach = largestSize(
    credit.flat().map(({ advantage }) => (Number.isFinite(advantage) ? advantage : 0)),
  );
  const columns = group.rollouts.reduce<Episode[]>(
    (most, { episodes }) => (episodes.length > most.length ? episodes : most),
    [],
  );
  const width = sum(
    columns.map((_, at) => maximum(group.rollouts.map(({ episodes }) => episodes[at]?.turns.length ?? 0))),
  );
  const tools = toolInitials(group);
  const isNamed = tools.size > 0 && width <= NAMED_UP_TO;
  const numbered = width <= NUMBERED_UP_TO && tools.size === 0;
  const showsPreviews = props.hasPreviews && width === 1;

  const perPage = clamp(Math.floor(CELLS_PER_PAGE / width), 4, 32);
  const pages = Math.ceil(order.length / perPage);
  // A page that was turned to holds until the selection moves.
  const [turned, setTurned] = useState<{ page: number; at?: Cell }>();
  const pageOfSelected = selected ? Math.floor(order.indexOf(selected.rollout) / perPage) : 0;
  const page = clamp(turned && turned.at === selected ? turned.page : pageOfSelected, 0, pages - 1);
  const rows = order.slice(page * perPage, (page + 1) * perPage);
  const focus = selected && rows.includes(selected.rollout) ? selected : { rollout: rows[0], turn: 0 };

  const move = (event: KeyboardEvent<HTMLElement>): void => {
    const [down, right] = MOVES[event.key] ?? [];
    if (down === undefined) return;
    event.preventDefault();
    const rollout = order[clamp(order.indexOf(focus.rollout) + down, 0, order.length - 1)];
    const next = { rollout, turn: clamp(focus.turn + right, 0, credit[rollout].length - 1) };
    if (next.turn < 0) return;
    onSelect(next);
    const table = event.currentTarget;
    const follow = (): void => table.querySelector<HTMLElement>(`[data-cell="${cellKey(next)}"]`)?.focus();
    if (rows.includes(rollout)) follow();
    else requestAnimationFrame(follow);
  };

  const cellOf = (episode: Episode, index: number, cell: Cell): ReactNode => {
    const { advantage } = credit[cell.rollout][cell.turn];
    const masked = episode.turns[index].masked || group.rollouts[cell.rollout].unscored !== undefined;
    const { marked, unsure, isHit, blank, text } = annotate?.(cell) ?? {};
    const value = masked ? 'masked' : !blank && `${quantity} ${signed(advantage, 3)}`;
    const [glyph, calls] = [glyphOf(episode, index), episode.turns[index].calls ?? []];
    const said = [...calls.map((call) => call.name), glyph === '!' && 'error', value, text];
    const name = `${rolloutName(group.rollouts[cell.rollout], cell.rollout)}, turn ${cell.turn + 1}: ${said.filter(Boolean).join(', ')}`;
    const tool = calls[0]?.name;
    const key = cellKey(cell);
    const isFocus = key === cellKey(focus);
    const hasNumber = numbered && !masked && !blank && lit?.has(key) !== false;
    const fill = masked ? 'var(--surface)' : advantageColour(advantage, reach);
    return (
      <button
        key={index}
        className={`clipped ${classes.cell}`}
        // Black or white, whichever reads on the fill.
        style={{ backgroundColor: fill, color: `oklch(from ${fill} clamp(0, (0.568 - l) * 1000, 1) 0 0)` }}
        title={name}
        aria-label={name}
        aria-pressed={isFocus && focus === selected}
        tabIndex={isFocus ? 0 : -1}
        data-cell={key}
        data-masked={masked || undefined}
        data-marked={marked || undefined}
        data-unsure={unsure || undefined}
        data-hit={isHit || undefined}
        data-lit={lit?.has(key)}
        onClick={() => onSelect(cell)}
      >
        {hasNumber && fixed(advantage, Math.abs(advantage) < 10 ? 2 : 0).replace('0.00', '0')}
        {tool && (isNamed ? tool : tools.get(tool))}
        <span className={classes.glyph} data-glyph={glyph}>
          {glyph}
        </span>
      </button>
    );
  };

  const rowOf = (rollout: number): ReactNode => {
    const played = group.rollouts[rollout];
    const starts = episodeStarts(played);
    const reward = rolloutReward(played);
    return (
      <tr key={rollout} data-flagged={flagged?.has(rollout) || undefined}>
        <th scope="row" className="clipped" title={played.label}>
          {rolloutName(played, rollout)}
        </th>
        {columns.map((_, at) => {
          const episode = played.episodes[at];
          const length = episode?.turns.length ?? 0;
          return (
            <td key={at}>
              <div className={classes.turns}>
                {range(length).map((index) => cellOf(episode, index, { rollout, turn: starts[at] + index }))}
                {onCut && length > 1 && (
                  <CutHandle
                    label={`Cut of ${rolloutName(played, rollout)}${columns.length > 1 ? `, task ${episode.position + 1}` : ''}`}
                    kept={lastKept(episode)}
                    length={length}
                    tabbable={focus.rollout === rollout}
                    onMove={(kept) => onCut(rollout, at, kept)}
                  />
                )}
              </div>
            </td>
          );
        })}
        <td title={played.unscored}>{reward === null ? 'unscored' : fixed(reward)}</td>
        {showsPreviews && (
          <td className={`clipped ${classes.preview}`} onClick={() => onSelect({ rollout, turn: 0 })}>
            <Marked text={turnsOf(played)[0]?.action.slice(0, PREVIEW) ?? ''} />
          </td>
        )}
      </tr>
    );
  };

  const shown = rows.map((rollout) => group.rollouts[rollout]);
  const used = new Set<string>(
    shown.flatMap(({ episodes }) =>
      episodes.flatMap((episode) => episode.turns.map((_, index) => glyphOf(episode, index))),
    ),
  );
  const meanings = Object.entries(GLYPHS).flatMap(([glyph, meaning]) =>
    used.has(glyph) ? `${glyph} ${meaning}` : [],
  );
  if (shown.some((rollout) => rollout.unscored !== undefined || turnsOf(rollout).some((turn) => turn.masked)))
    meanings.push('Dashed: masked');
  if (!isNamed) meanings.push(...[...tools].map(([name, initials]) => `${initials}: ${name}`));

  return (
    <div>
      <div style={{ padding: 2, overflowX: 'auto' }}>
        <table
          className={`numeric ${classes.map}`}
          aria-label={label}
          onKeyDown={move}
          style={{ '--cell': `${cellWidth(width, tools.size > 0)}rem` } as CSSProperties}
          data-numbered={numbered || tools.size > 0 || undefined}
        >
          <thead>
            <tr>
              <th>
                <VisuallyHidden>Rollout</VisuallyHidden>
              </th>
              {columns.map(({ kind, position }, at) => (
                <th key={at}>
                  {kind === 'update' ? 'Note' : columns.length > 1 ? `Task ${position + 1}` : 'Turns'}
                </th>
              ))}
              <th>Reward</th>
              {showsPreviews && <th>Reply</th>}
            </tr>
          </thead>
          <tbody>{rows.map(rowOf)}</tbody>
        </table>
      </div>
      {pages > 1 && (
        <Pagination
          size="xs"
          mt="xs"
          withControls={false}
          total={pages}
          value={page + 1}
          getItemProps={(number) => ({ 'aria-label': `Page ${number} of the rollouts` })}
          onChange={(number) => setTurned({ page: number - 1, at: selected })}
        />
      )}
      {/* It wraps to the map's width, instead of setting it. */}
      <Flex wrap="wrap" gap="0.125rem 0.875rem" mt={6} c="dimmed" fz="xs" style={{ contain: 'inline-size' }}>
        <span>
          {quantity[0].toUpperCase() + quantity.slice(1)}{' '}
          <Scale colours={[NEGATIVE, 'var(--inset)', POSITIVE]} ends={[signed(-reach), signed(reach)]} />
        </span>
        {[...meanings, ...marks].map((mark) => (
          <span key={mark}>{mark}</span>
        ))}
      </Flex>
    </div>
  );
}
