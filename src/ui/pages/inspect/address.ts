/** Keeps what is on screen in the address, and the work on it in the tab's storage, so that a reload returns to both. */
import { useWindowEvent } from '@mantine/hooks';
import { useEffect } from 'react';
import type { Columns } from '../../../logs/read/format';
import { currentRoute } from '../../shell/route';
import { forgiving } from '../../components/storage';
import { openInput } from './opening';
import {
  followedLogs,
  IS_FOLLOWING,
  sampleOf,
  SAMPLES,
  type SampleName,
} from '../../components/logs/samples';
import { hasEdits, TABS, useInspect, type Inspection, type Place, type Session } from './store';

function pairOf(text: string | null): [number, number] | undefined {
  const pair = text?.split(',').map(Number);
  return pair?.length === 2 && pair.every(Number.isFinite) ? [pair[0], pair[1]] : undefined;
}

function placeOf(query: URLSearchParams): Place {
  const [tab, cell] = [query.get('tab') ?? '', pairOf(query.get('turn'))];
  return {
    tab: Object.hasOwn(TABS, tab) ? (tab as Place['tab']) : 'map',
    group: query.get('group') ?? undefined,
    cell: cell && { rollout: cell[0] - 1, turn: cell[1] - 1 },
    filter: query.get('filter') ?? '',
    steps: pairOf(query.get('steps')),
    focus: query.get('focus') ?? undefined,
    win: query.get('win') ?? undefined,
  };
}

function addressOf({ session, tab, group, cell, filter, steps, focus, win }: Inspection): string {
  const parts = {
    sample: session && sampleOf(session.input),
    tab: tab !== 'map' && tab,
    filter,
    steps: steps?.join(),
    focus,
    win,
    group,
    turn: cell && `${cell.rollout + 1},${cell.turn + 1}`,
  };
  const query = new URLSearchParams(
    Object.entries(parts).filter((part): part is [string, string] => Boolean(part[1])),
  );
  return query.size > 0 ? `#/inspect?${query}` : '#/inspect';
}

type Work = Pick<Inspection, 'sides' | 'edits'> & { columns?: Columns; edited?: string };

/** Undefined for files, which a page cannot open again by itself. */
const sourceOf = ({ input }: Session): string | undefined =>
  'followed' in input ? 'followed' : sampleOf(input);

function reopen(source: string, place: Place): void {
  const { columns, ...work }: Partial<Work> = JSON.parse(
    forgiving('sessionStorage').getItem(`inspect ${source}`) ?? '{}',
  );
  const { name, input } = SAMPLES[source as SampleName] ?? {
    name: 'The followed run',
    input: followedLogs(),
  };
  const { group, ...rest } = place;
  openInput(name, { ...input, columns }, { ...work, ...(group ? place : rest) });
}

const LAST_PLACE = 'inspect followed place';

function readAddress(): void {
  const route = currentRoute();
  if (route.page !== 'inspect') return;
  const query = new URLSearchParams(route.query);
  const { session, loading } = useInspect.getState();
  const named = query.get('sample') ?? '';
  const source = Object.hasOwn(SAMPLES, named) ? named : !session && IS_FOLLOWING ? 'followed' : undefined;
  if (source && source !== (session && sourceOf(session))) {
    // The address that `view` prints after a restart says nothing of where the tab was.
    const left = source === 'followed' && query.size === 0 && forgiving('sessionStorage').getItem(LAST_PLACE);
    if (!loading) reopen(source, placeOf(left ? new URLSearchParams(left) : query));
  } else if (session && query.size > 0) useInspect.setState(placeOf(query));
  else if (session) history.replaceState(null, '', addressOf(useInspect.getState()));
}

useInspect.subscribe((state, before) => {
  const { session, sides, edits, tab, loading } = state;
  const source = session && sourceOf(session);
  if (source && (session.id !== before.session?.id || sides !== before.sides || edits !== before.edits)) {
    const columns = 'columns' in session.input ? session.input.columns : undefined;
    const work: Work = { sides, edits, columns, edited: session.name };
    forgiving('sessionStorage').setItem(`inspect ${source}`, JSON.stringify(work));
  }
  const address = addressOf(state);
  if (source === 'followed') forgiving('sessionStorage').setItem(LAST_PLACE, address.split('?')[1] ?? '');
  const isWaiting = !session && (loading || state.failure);
  if (currentRoute().page !== 'inspect' || isWaiting || address === location.hash) return;
  // Back returns to the tab before, not to each turn that was looked at.
  history[tab !== before.tab && session?.id === before.session?.id ? 'pushState' : 'replaceState'](
    null,
    '',
    address,
  );
});

addEventListener('beforeunload', (event) => {
  const { session, edits } = useInspect.getState();
  if (session && !sourceOf(session) && hasEdits(edits)) event.preventDefault();
});

export function useAddress(): void {
  useEffect(readAddress, []);
  useWindowEvent('popstate', readAddress);
}
