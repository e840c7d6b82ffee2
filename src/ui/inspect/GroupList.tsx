import { NativeSelect, Text, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { clamp, maximum } from '../../core/math';
import type { GroupRow, Overview } from '../../analysis/inspect/inspector';
import { advantageColour } from '../shared/colours';
import { fixed, plural, whole } from '../shared/format';
import classes from './Inspect.module.css';
import { showGroup, useInspect, type Session } from './store';
import { useAnswer } from './useAnswer';

/** The lowest key comes first. */
const SORTS: Record<string, (row: GroupRow) => number> = {
  'Log order': ({ index }) => index,
  'Lowest reward': ({ reward }) => reward ?? Number.MAX_VALUE,
  'Highest reward': ({ reward }) => -(reward ?? -Number.MAX_VALUE),
  'Widest spread': ({ spread }) => -spread,
  Longest: ({ length }) => -length,
  Largest: ({ size }) => -size,
};

const MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowDown: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};
const ROW_HEIGHT = 44;

function RowContent({ row }: { row: GroupRow }): ReactNode {
  const { id, step, size, flat, reward, strip } = row;
  const reach = maximum(strip.map(Math.abs), 0);
  return (
    <>
      <b title={id}>{id}</b>
      <span>{reward === null ? 'unscored' : fixed(reward)}</span>
      <small>
        {[step !== undefined && `step ${step}`, plural(size, 'rollout'), flat && 'flat']
          .filter(Boolean)
          .join(' · ')}
      </small>
      <span className={classes.strip}>
        {strip.map((advantage, index) => (
          <i key={index} style={{ background: advantageColour(advantage, reach) }} />
        ))}
      </span>
    </>
  );
}

interface Props {
  session: Session;
  overview: Overview;
  /** The groups of the chosen finding. */
  only?: ReadonlyMap<number, unknown>;
}

/** Every group, by step, sort, text and finding. Only the rows in sight are drawn. */
export function GroupList({ session, overview, only }: Props): ReactNode {
  const group = useInspect((state) => state.group);
  const [step, setStep] = useState('');
  const [sort, setSort] = useState('Log order');
  const [text, setText] = useState('');
  const search = useCallback(
    async () => (text.trim() ? new Set(await session.worker.api.search(text.trim())) : undefined),
    [session, text],
  );
  const found = useAnswer(search, 200).value;
  const rowsFor = (atStep: string, by: string): GroupRow[] =>
    overview.rows
      .filter(
        (row) =>
          (!atStep || `${row.step}` === atStep) &&
          (found?.has(row.index) ?? true) &&
          (only?.has(row.index) ?? true),
      )
      .sort((a, b) => SORTS[by](a) - SORTS[by](b));
  // eslint-disable-next-line react-hooks/exhaustive-deps -- these are all that rowsFor reads
  const rows = useMemo(() => rowsFor(step, sort), [overview, found, only, step, sort]);
  const arrange = (atStep: string, by: string): void => {
    setStep(atStep);
    setSort(by);
    const [first] = rowsFor(atStep, by);
    if (first) showGroup(first.index);
  };

  const list = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const place = rows.findIndex((row) => row.index === group);
  useEffect(() => {
    if (place >= 0) virtual.scrollToIndex(place);
  }, [virtual, place]);
  const move = (event: KeyboardEvent): void => {
    if (!(event.key in MOVES) || rows.length === 0) return;
    event.preventDefault();
    showGroup(rows[clamp(place + MOVES[event.key], 0, rows.length - 1)].index);
  };
  const items = virtual.getVirtualItems();

  return (
    <section className={`card ${classes.groups}`} aria-label="Groups">
      <h2 className="card-title">
        Groups{' '}
        <Text span size="xs" c="dimmed" className="numeric">
          {whole(rows.length)}
          {rows.length < overview.rows.length && ` of ${whole(overview.rows.length)}`}
        </Text>
      </h2>
      <div className={classes.filters}>
        {overview.steps.length > 1 && (
          <NativeSelect
            size="xs"
            aria-label="Step"
            data={[
              { value: '', label: 'All steps' },
              ...overview.steps.map((one) => ({ value: `${one.step}`, label: `Step ${one.step}` })),
            ]}
            value={step}
            onChange={(event) => arrange(event.currentTarget.value, sort)}
          />
        )}
        <NativeSelect
          size="xs"
          aria-label="Sort groups"
          data={Object.keys(SORTS)}
          value={sort}
          onChange={(event) => arrange(step, event.currentTarget.value)}
        />
      </div>
      <TextInput
        size="xs"
        type="search"
        aria-label="Search transcripts"
        placeholder="Search transcripts"
        leftSection={<IconSearch size={14} />}
        value={text}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      {rows.length === 0 && (
        <Text size="xs" c="dimmed">
          No group matches. Clear the search, the step or the finding.
        </Text>
      )}
      <div
        ref={list}
        className={`numeric ${classes.list}`}
        role="listbox"
        aria-label="Groups"
        aria-activedescendant={items.some(({ index }) => index === place) ? `group-${group}` : undefined}
        tabIndex={0}
        onKeyDown={move}
      >
        <div style={{ height: virtual.getTotalSize() }}>
          {items.map(({ index, start }) => (
            <div
              key={rows[index].index}
              id={`group-${rows[index].index}`}
              role="option"
              aria-selected={index === place}
              className={classes.row}
              style={{ top: start, height: ROW_HEIGHT }}
              onClick={() => showGroup(rows[index].index)}
            >
              <RowContent row={rows[index]} />
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}
