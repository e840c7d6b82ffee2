import type { Game } from '../contract';
import type { Job, TerminalTask } from './draft';
import { holds, type Check } from './goals';
import { isWindows, loginOf, showPath, type Side, type Site } from './paths';
import { Session } from './session';
import { runLine, type Result } from './shell';

/** A command line, or null for a reply that holds none. */
export type TerminalAction = string | null;

export interface TerminalObservation {
  site: Site;
  jobs: Job[];
  /** The machine that the prompt is on. */
  side: Side;
  prompt: string;
  last?: Result;
}

export interface TerminalBoard extends Omit<TerminalObservation, 'last'> {
  history: (Result & { prompt: string; line: string })[];
  trees: Record<Side, { path: string; mode: string; folder: boolean }[]>;
  goals: (Pick<Check, 'side' | 'path' | 'is'> & { met: boolean })[];
}

function promptOf({ site, side, folders }: Session): string {
  const folder = showPath(site, side, folders[side]);
  return isWindows(site, side)
    ? `${folder}>`
    : `${side === 'local' ? 'user@local' : loginOf(site)}:${folder}$`;
}

export function startTerminal({
  site,
  jobs,
  files,
  checks,
}: TerminalTask): Game<TerminalObservation, TerminalAction> {
  const session = new Session(site, files);
  const history: TerminalBoard['history'] = [];
  const shown = (): TerminalObservation => ({ site, jobs, side: session.side, prompt: promptOf(session) });
  const tree = (side: Side): TerminalBoard['trees'][Side] =>
    session.disks[side]
      .tree('/')
      .map(([path, { mode, content }]) => ({ path, mode, folder: content === undefined }));
  let observation = shown();

  return {
    observe: () => observation,
    step(line) {
      if (line === null) return { reward: 0, stop: 'malformed' };
      const last = runLine(line, session);
      history.push({ ...last, prompt: observation.prompt, line });
      observation = { ...shown(), last };
      const done = checks.every((check) => holds(check, session.disks));
      return done ? { reward: 1, stop: 'success' } : { reward: 0, signals: { stalled: last.failed } };
    },
    board: (): TerminalBoard => ({
      ...shown(),
      history: [...history],
      trees: { local: tree('local'), remote: tree('remote') },
      goals: checks.map((check) => ({
        side: check.side,
        path: check.path,
        is: check.is,
        met: holds(check, session.disks),
      })),
    }),
  };
}
