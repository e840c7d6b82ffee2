/** Opens, follows and closes logs. */
import { proxy } from 'comlink';
import { carried } from '../../../logs/inspect/moves';
import { DEFAULT_SCORING, type Side } from '../../../logs/inspect/scoring';
import { messageOf } from '../../../core/errors';
import { openWorker } from '../../../workers/open';
import type * as InspectRole from '../../../workers/roles/inspect';
import type { Input, Read, Refreshed, Refusal } from '../../../workers/roles/inspect';
import { followedLogs } from '../../components/logs/samples';
import { randomId } from '../../components/randomId';
import { compare } from './comparison';
import {
  nativeScoring,
  sparingEdits,
  UNOPENED,
  useInspect,
  useProgress,
  type Inspection,
  type Session,
} from './store';

function firstSides(session: Session): Side[] {
  const native = nativeScoring(session);
  if (session.exported === 'logged') return ['logged'];
  if (!session.setup) return session.has.logged ? [native, 'logged'] : [native];
  // A run opens on what training did, beside what another estimator would have done.
  const estimator = native.credit.estimator === 'grpo' ? 'spa' : 'grpo';
  return ['logged', { ...DEFAULT_SCORING, credit: { ...DEFAULT_SCORING.credit, estimator } }];
}

const GROUPS_TRIED = 16;
const VISIBLE_GAP = 0.01;

/** A flat group is all one colour, so the first sight is of one that is not, and with a sign flip if there is one. */
async function firstSight(session: Session): Promise<Pick<Inspection, 'sides' | 'group'>> {
  const { api } = session.worker;
  const sides = firstSides(session);
  const question = { side: sides[0], edits: {}, filter: '' };
  const varied = (await api.overview(question)).rows
    .filter(({ spread }) => spread > 0)
    .slice(0, GROUPS_TRIED);
  let differs = session.setup !== undefined;
  for (const { key } of sides.length > 1 ? varied : []) {
    const [one, other] = (await api.score(question, key, sides))!;
    const { flips, largestGap } = compare(one, other);
    if (flips.size > 0) return { sides, group: key };
    differs ||= largestGap > VISIBLE_GAP;
  }
  // The same map twice would only take room.
  return { sides: differs ? sides : [sides[0]], group: varied[0]?.key };
}

const POLL_MS = 1500;

/** The edits and the chosen turn stay on their rollouts, unless the server was started again on other logs. */
function workAfter(
  { session, edits, group, cell }: Inspection,
  { read, before, after }: Refreshed,
): Partial<Inspection> {
  if (read.name !== session!.name) return { edits: {}, cell: undefined };
  const place = cell && group !== undefined ? after[group]?.indexOf(before[group][cell.rollout]) : undefined;
  const isMoved = place !== undefined && place !== cell!.rollout;
  return {
    edits: carried(edits, before, after),
    ...(isMoved && { cell: place < 0 ? undefined : { ...cell!, rollout: place } }),
  };
}

/** A large log takes a while to score again, so it is looked at less often. */
async function follow({ id, worker }: Session): Promise<void> {
  for (let took = 0; ;) {
    await new Promise((resume) => setTimeout(resume, POLL_MS + 10 * took));
    const startedAt = performance.now();
    const { edits, group = [] } = useInspect.getState();
    const { found, lost } = await worker.api
      .refresh(followedLogs().followed, [...Object.keys(edits), group].flat())
      .then(
        (found) => ({ found, lost: undefined }),
        (error) => ({ found: undefined, lost: messageOf(error) }),
      );
    took = found ? performance.now() - startedAt : 0;
    const state = useInspect.getState();
    const { session } = state;
    if (session?.id !== id) return;
    // A new session object makes the page ask again, as it must for what failed while the server was away.
    const isNew = found || (state.lost && !lost);
    useInspect.setState({
      lost,
      session: isNew ? { ...session, ...found?.read } : session,
      ...(found && workAfter(state, found)),
    });
  }
}

/** `start` is what to show first. With `isOther`, it is the second run. Its edits hold only for the log named `edited`. */
type Start = Partial<Inspection> & { isOther?: boolean; edited?: string };

/** What was open stays open until the new input has proved readable, so a bad file loses nothing. */
async function load(name: string, input: Input, { isOther, edited, ...start }: Start): Promise<void> {
  useInspect.getState().loading?.cancel();
  const worker = openWorker<typeof InspectRole>('inspect');
  const id = randomId();
  let [isWanted, isShown] = [true, false];
  const cancel = (): void => {
    if (isShown) void worker.api.stop();
    else {
      isWanted = false;
      worker.close();
    }
    useInspect.setState({ loading: undefined });
  };
  const isLatest = (): boolean => useInspect.getState().loading?.cancel === cancel;
  const fail = (refusal: Refusal): void => {
    if (!isLatest()) return;
    // The start of a log that then failed must not pass for all of it.
    if (isShown) close();
    isShown = false;
    cancel();
    useInspect.setState({ failure: { ...refusal, name, input, isOther } });
  };
  const show = async (read: Read): Promise<void> => {
    const session = { ...read, id, name: read.name ?? name, input, worker };
    if (isShown) return useInspect.setState((state) => (state.session?.id === id ? { session } : {}));
    // The server that a tab follows may have been started again on other logs.
    if (edited && edited !== session.name) start.edits = {};
    const sight = isOther || read.means ? {} : await firstSight(session);
    if (!isWanted) return;
    isShown = true;
    const before = useInspect.getState();
    (isOther ? before.other : before.session)?.worker.close();
    if (isOther) useInspect.setState({ other: session });
    else
      useInspect.setState(
        { ...UNOPENED, ...sight, ...start, session, other: before.other, loading: { name, isShown, cancel } },
        true,
      );
  };

  useInspect.setState({ failure: undefined, loading: { name, isShown, cancel, waits: 'followed' in input } });
  useProgress.setState(0, true);
  let firstView: Promise<void> | undefined;
  const report = (share: number, first?: Read): void => {
    // If the start cannot be shown, the whole log will say why.
    if (first && !isOther) firstView = show(first).catch(() => undefined);
    if (isLatest()) useProgress.setState(share, true);
  };
  let read: Read | Refusal | undefined;
  try {
    read = await worker.api.open(input, proxy(report));
    await firstView;
    if ('refusal' in read) return fail(read);
    if (isOther && read.means)
      return fail({
        refusal:
          'It has only means by step, and Two runs compares rollouts task by task. Open it by itself to see its curves.',
        fields: [],
      });
    await show(read);
    if (isLatest()) useInspect.setState({ loading: undefined });
    const { session } = useInspect.getState();
    if ('followed' in input && session?.id === id) void follow(session);
  } catch (error) {
    fail({ refusal: messageOf(error), fields: read?.fields ?? [] });
  }
}

export function openInput(name: string, input: Input, start: Start = {}): void {
  const open = (): void =>
    void load(name, 'followed' in input ? { ...input, ...followedLogs() } : input, start);
  if (start.isOther) open();
  else sparingEdits(open);
}

function close(): void {
  const { session, other } = useInspect.getState();
  for (const one of [session, other]) one?.worker.close();
  useInspect.setState(UNOPENED, true);
}

export function closeSession(): void {
  sparingEdits(() => {
    useInspect.getState().loading?.cancel();
    close();
  });
}

export function closeOther(): void {
  useInspect.getState().other?.worker.close();
  useInspect.setState({ other: undefined });
}
