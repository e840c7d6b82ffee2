import { Refusal } from '../disk';
import { homeOf, loginOf, nameOf } from '../paths';
import { readArguments, type Command, type Place, type Session } from '../session';
import { copyAll } from './files';

const LOCAL_USER = 'user';

function checkLogin(login: string, { site }: Session): void {
  const [user, host] = login.includes('@') ? login.split(/@(.*)/) : [LOCAL_USER, login];
  if (host !== site.host) throw new Refusal(`Could not resolve hostname ${host}`);
  if (user !== site.user) throw new Refusal(`${user}@${host}: Permission denied`);
}

function locate(typed: string, session: Session): Place {
  // A single letter before the colon is a Windows drive.
  const [, login, path] = /^([^:/\\]{2,}):(.*)$/.exec(typed) ?? [];
  if (login === undefined) return session.place(typed);
  checkLogin(login, session);
  return { ...session.place(path, 'remote'), typed };
}

function transfer(operands: string[], recursive: boolean, session: Session): string {
  if (session.side === 'remote') throw new Refusal('runs on the local machine only');
  const sources = operands.map((typed) => locate(typed, session));
  const target = sources.pop()!;
  if (sources.some(({ disk }) => disk === target.disk))
    throw new Refusal('one side must be local, and the other user@host:path');
  copyAll(sources, target, recursive);
  return sources.map(({ path }) => `${nameOf(path)}  100%`).join('\n');
}

export const NETWORK_COMMANDS = {
  whoami: (_, { side, site }) => (side === 'local' ? LOCAL_USER : site.user),
  /** A command after the login is ignored. */
  ssh(words, session) {
    const login = words.find((word) => !word.startsWith('-'));
    if (login === undefined) throw new Refusal('usage: ssh user@host');
    if (session.side === 'remote') throw new Refusal('already logged in');
    checkLogin(login, session);
    session.side = 'remote';
    return `Logged in as ${loginOf(session.site)}.`;
  },
  exit(_, session) {
    if (session.side === 'local') throw new Refusal('not logged in to a server');
    session.side = 'local';
    session.folders.remote = homeOf(session.site, 'remote');
    return `Connection to ${session.site.host} closed.`;
  },
  scp(words, session) {
    const { operands, has } = readArguments(words, 'rpqv', 2);
    return transfer(operands, has('r'), session);
  },
  rsync(words, session) {
    const { operands, has } = readArguments(words, 'arvzhPe:', 2);
    return transfer(operands, has('a', 'r'), session);
  },
} satisfies Record<string, Command>;
