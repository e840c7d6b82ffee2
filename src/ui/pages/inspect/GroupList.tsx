import { Box, CloseButton, Group, Text } from '@mantine/core';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { GroupRow } from '../../../logs/inspect/rows';
import { clamp, largestSize } from '../../../core/math';
import type { Evidence, Overview } from '../../../workers/logAnswers';
import { Card, Hint } from '../../components/blocks';
import { advantageColour } from '../../components/colours';
import { fixed, plural, whole } from '../../components/format';
import { Select } from '../../components/controls/Select';
import classes from './Inspect.module.css';
import { showGroup, useInspect } from './store';

/** The lowest key comes first. */
const SORTS: Record<string, (row: GroupRow) => number> = {
  'Log order': () => 0,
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
  const reach = largestSize(strip);
  return (
    <>
      <b className="clipped" title={id}>
        {id}
      </b>
      <span>{reward === null ? 'unscored' : fixed(reward)}</span>
      <small className="clipped">
        {[step !== undefined && `step ${step}`, plural(size, 'rollout'), flat && 'flat']
          .filter(Boolean)
          .join(' · ')}
      </small>
      <span style={{ display: 'flex', gap: 1 }}>
        {strip.map((advantage, index) => (
          <Box key={index} w={6} h={10} bdrs={1} bg={advantageColour(advantage, reach)} />
        ))}
      </span>
    </>
  );
}

interface Props {
  overview: Overview;
  /** Of the chosen finding or behaviour. */
  evidence?: Evidence;
}

function listed({ overview, evidence }: Props, sort: string): GroupRow[] {
  const rows = overview.rows.filter(({ key }) => evidence?.rollouts.has(key) ?? true);
  return rows.sort((a, b) => SORTS[sort](a) - SORTS[sort](b));
}

/** The groups that the filter, the steps and the chosen finding leave. Only the rows in sight are drawn. */
export function GroupList({ overview, evidence }: Props): ReactNode {
  const group = useInspect((state) => state.group);
  const [sort, setSort] = useState('Log order');
  const rows = useMemo(() => listed({ overview, evidence }, sort), [overview, evidence, sort]);
  const arrange = (by: string): void => {
    setSort(by);
    showGroup(listed({ overview, evidence }, by)[0]?.key);
  };

  const list = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => list.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
  });
  const place = rows.findIndex((row) => row.key === group);
  useEffect(() => {
    if (place >= 0) virtual.scrollToIndex(place);
  }, [virtual, place]);
  const move = (event: KeyboardEvent): void => {
    if (!(event.key in MOVES) || rows.length === 0) return;
    event.preventDefault();
    showGroup(rows[clamp(place + MOVES[event.key], 0, rows.length - 1)].key);
  };
  const items = virtual.getVirtualItems();

  return (
    <Card className={`card ${classes.groups}`} gap={6} label="Groups">
      <Group gap="xs" wrap="nowrap" justify="space-between">
        <h2 className="card-title">
          Groups{' '}
          <Hint span className="numeric" style={{ whiteSpace: 'nowrap' }}>
            {whole(rows.length)}
            {rows.length < overview.groups && ` of ${whole(overview.groups)}`}
          </Hint>
        </h2>
        <Select
          w="6.25rem"
          flex="none"
          aria-label="Sort groups"
          options={Object.keys(SORTS)}
          value={sort}
          onChange={arrange}
        />
      </Group>
      {evidence && (
        <Group gap={4} wrap="nowrap" p={2} pl={8} bdrs="sm" bg="var(--inset)">
          <Text size="xs" lineClamp={2} flex={1}>
            ⚑ {evidence.title}
          </Text>
          <CloseButton
            size="sm"
            aria-label="Show every group"
            onClick={() => useInspect.setState({ focus: undefined })}
          />
        </Group>
      )}
      {rows.length === 0 && <Hint>No group matches. Clear the filter, the steps or the finding.</Hint>}
      <div
        ref={list}
        className={`numeric ${classes.list}`}
        role="listbox"
        aria-label="Groups"
        aria-activedescendant={items.some(({ index }) => index === place) ? `group-${place}` : undefined}
        tabIndex={0}
        onKeyDown={move}
      >
        <div style={{ height: virtual.getTotalSize() }}>
          {items.map(({ index, start }) => (
            <div
              key={rows[index].key}
              id={`group-${index}`}
              role="option"
              aria-selected={index === place}
              className={classes.row}
              style={{ top: start, height: ROW_HEIGHT }}
              onClick={() => showGroup(rows[index].key)}
            >
              <RowContent row={rows[index]} />
            </div>
          ))}
        </div>
      </div>
    </Card>
  );
}
