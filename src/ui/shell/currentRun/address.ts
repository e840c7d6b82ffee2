/** Keeps the address bar and the Lab in step. A history entry also names its saved run, so Back and a reload reopen it. */
import { messageOf } from '../../../core/errors';
import { readLink, writeLink } from '../../../training/config/link';
import { environmentsOf, type Config } from '../../../training/config/schema';
import { dismiss, notify } from '../notices';
import { currentRoute } from '../route';
import { savedRun } from '../runs/autosave';
import { shelfRestored, shelved } from './ownTasks';
import { beginRun, emptyRun, useLab } from './store';

let visits = 0;
let following = false;

function currentQuery(): string {
  const { run, hidden } = useLab.getState();
  return writeLink({ config: run.config, hidden });
}

/** The charts' axis is in the address too, and is no setting. */
function labRoute(): { page: string; query: string; axis: string } {
  const { page, query } = currentRoute();
  const params = new URLSearchParams(query);
  const axis = params.get('axis');
  params.delete('axis');
  return { page, query: params.toString(), axis: axis ? `&${new URLSearchParams({ axis })}` : '' };
}

function writeAddress(mayAddEntry: boolean): void {
  const { page, query, axis } = labRoute();
  if (page !== 'lab') return;
  const wanted = currentQuery();
  const write = mayAddEntry && wanted !== query ? 'pushState' : 'replaceState';
  const { id, run } = useLab.getState();
  history[write]({ run: id, tasks: run.dataset?.name }, '', `#/lab?${wanted}${axis}`);
}

/** `tasks` names the user's own, if this history entry had any. With its `id`, what its tabs saved comes back. */
function beginBlank(config: Config, tasks?: string, id?: string): void {
  const dataset = shelved(environmentsOf(config));
  const isKept = dataset?.name === tasks;
  beginRun(emptyRun(config, isKept ? dataset : undefined), isKept || !tasks ? id : undefined);
  if (tasks && !isKept)
    notify({
      topic: 'tasks',
      tone: 'warning',
      text: `This browser no longer holds ${tasks}, so the run uses the built-in tasks.`,
    });
}

async function readAddress(): Promise<void> {
  const visit = ++visits;
  const { page, query } = labRoute();
  const { run: id, tasks }: { run?: string; tasks?: string } = history.state ?? {};
  if (page !== 'lab') return;
  if (query === '' || (!id && query === currentQuery())) return writeAddress(false);
  try {
    const { config, hidden } = readLink(query);
    dismiss('link');
    const isOpen = id === useLab.getState().id;
    const saved = id && !isOpen ? await savedRun(id).catch(() => undefined) : undefined;
    if (tasks) await shelfRestored;
    if (visit !== visits) return;
    following = true;
    useLab.setState(isOpen ? { hidden } : { hidden, player: 'trained' });
    if (saved) beginRun(saved, id);
    else if (!isOpen) beginBlank(config, tasks, id);
    following = false;
    writeAddress(false);
  } catch (error) {
    notify({ topic: 'link', tone: 'error', text: `This link was not opened. ${messageOf(error)}` });
  }
}

export function followAddress(): Promise<void> {
  addEventListener('popstate', () => void readAddress());
  useLab.subscribe((now, before) => {
    if (
      !following &&
      (now.id !== before.id || now.run.config !== before.run.config || now.hidden !== before.hidden)
    )
      writeAddress(true);
  });
  return readAddress();
}
