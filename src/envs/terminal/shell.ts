/** Reads a command line and runs it on the simulated machines. Nothing here reaches a real shell. */
import { ARCHIVE_COMMANDS } from './commands/archives';
import { FILE_COMMANDS } from './commands/files';
import { NETWORK_COMMANDS } from './commands/network';
import { Refusal } from './disk';
import { isWindows, nameOf, parentOf, join } from './paths';
import type { Command, Session } from './session';

export const COMMANDS = new Map<string, Command>(
  Object.entries({ ...FILE_COMMANDS, ...NETWORK_COMMANDS, ...ARCHIVE_COMMANDS }),
);
export const NOT_ON_WINDOWS = ['chmod', 'touch', 'rsync', 'tar', 'gzip', 'gunzip'];

/** As on Windows, the new name is in the file's own folder, not the current one. */
const rename: Command = (words, session) => {
  if (words.length !== 2) throw new Refusal('usage: ren FILE NEW-NAME');
  const [from, to] = words.map((typed) => session.place(typed).path);
  FILE_COMMANDS.mv([from, join(parentOf(from), nameOf(to))], session);
};

const { ls, cat, cp, mv, rm } = FILE_COMMANDS;
export const ALIASES = new Map<string, Command>(
  Object.entries({ dir: ls, type: cat, copy: cp, move: mv, del: rm, ren: rename, rename }),
);

const LONGEST_LINE = 2000;
const LONGEST_OUTPUT = 4000;
/** A separator, a word with any quoted parts, or a character that fits neither. */
const TOKEN = /(&&|[;\n])|((?:"[^"]*"|'[^']*'|[^\s"';&|<>])+)|\S/g;

interface Call {
  words: string[];
  /** It follows &&. */
  needsSuccess: boolean;
}

function readCalls(line: string): Call[] {
  if (line.length > LONGEST_LINE) throw new Refusal(`a line may have at most ${LONGEST_LINE} characters`);
  const calls: Call[] = [{ words: [], needsSuccess: false }];
  for (const [token, separator, word] of line.matchAll(TOKEN)) {
    if (separator) calls.push({ words: [], needsSuccess: separator === '&&' });
    else if (word) calls.at(-1)!.words.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
    else if ('"\''.includes(token)) throw new Refusal('a quote is not closed');
    else throw new Refusal(`'${token}' is not supported: no pipes, redirects or background jobs`);
  }
  return calls.filter(({ words }) => words.length > 0);
}

export interface Result {
  output: string;
  /** The last command that ran failed. */
  failed: boolean;
}

export function runLine(line: string, session: Session): Result {
  const printed: string[] = [];
  let failed = false;
  function attempt<Value>(name: string, run: () => Value): Value | undefined {
    try {
      failed = false;
      return run();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      printed.push(`${name}: ${error.message}`);
      failed = true;
    }
  }

  for (const { words, needsSuccess } of attempt('shell', () => readCalls(line)) ?? []) {
    if (needsSuccess && failed) continue;
    const [name, ...rest] = words;
    const output = attempt(name, () => {
      const command = COMMANDS.get(name) ?? ALIASES.get(name);
      if (!command || (isWindows(session.site, session.side) && NOT_ON_WINDOWS.includes(name)))
        throw new Refusal('command not found');
      return command(rest, session);
    });
    if (output) printed.push(output);
  }
  const output = printed.join('\n');
  return { output: output.length > LONGEST_OUTPUT ? `${output.slice(0, LONGEST_OUTPUT)}…` : output, failed };
}
