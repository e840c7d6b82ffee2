import type { StopReason } from '../../core/rollout';
import type { TextInterface } from '../contract';
import { ANSWER_FORMAT, readAnswer, tagAnswer } from '../notes/conventions';
import type { Job } from './draft';
import type { TerminalAction, TerminalObservation } from './game';
import { loginOf, nameOf, showPath, type Site } from './paths';
import { ALIASES, COMMANDS, NOT_ON_WINDOWS } from './shell';
import { tacticsFor } from './tactics';

const CLOSINGS: Partial<Record<StopReason, string>> = {
  success: 'You completed the task.',
  malformed: 'Your reply held no valid action.',
};

function sentence(site: Site, { verb, side, source, target = '' }: Job, packed: boolean): string {
  const show = (path: string, on = side): string => showPath(site, on, path);
  const where = side === 'local' ? 'on the local machine' : 'on the server';
  return {
    upload: `upload ${packed ? 'that archive' : show(source)} to ${loginOf(site)}:${target}`,
    download: `download ${loginOf(site)}:${source} to ${show(target, 'local')}`,
    rename: `rename ${show(source)} to ${nameOf(target)} ${where}`,
    move: `move ${show(source)} to ${show(target)} ${where}`,
    copy: `copy ${show(source)} to ${show(target)} ${where}`,
    delete: `delete ${show(source)} ${where}`,
    chmod: `set the permissions of ${show(source)} to ${target} ${where}`,
    mkdir: `create the folder ${show(source)} ${where}`,
    pack: `pack the folder ${show(source)} into ${nameOf(target)} ${where}`,
    extract: `extract ${show(source)} into ${show(target)} ${where}`,
  }[verb];
}

export function describeTask({ site, jobs }: Pick<TerminalObservation, 'site' | 'jobs'>): string {
  const text = jobs
    .map((job, index) => sentence(site, job, jobs[index - 1]?.verb === 'pack'))
    .join(', then ');
  return text[0].toUpperCase() + text.slice(1);
}

function rules(first: TerminalObservation): string {
  const { site } = first;
  const missing =
    site.system === 'Windows' ? ` On Windows itself there is no ${NOT_ON_WINDOWS.join(', ')}.` : '';
  return [
    `You are at the terminal of a ${site.system} machine, with access to a Linux server as ${loginOf(site)}.`,
    `Commands: ${[...COMMANDS.keys(), ...ALIASES.keys()].join(', ')}.${missing}`,
    'Each step runs one line. && and ; chain commands. There are no pipes, redirects or wildcards.',
    `Task: ${describeTask(first)}`,
    `${ANSWER_FORMAT} For example: ${tagAnswer('ls')}`,
  ].join('\n');
}

export const terminalText: TextInterface<TerminalObservation, TerminalAction> = {
  rules,
  observation({ last, prompt }, { turn, stepLimit }) {
    const result = last ? [last.output || '(no output)', ...(last.failed ? ['(exit status 1)'] : [])] : [];
    return [`Step ${turn + 1} of ${stepLimit}.`, ...result, prompt].join('\n');
  },
  parse: (reply) => readAnswer(reply) ?? null,
  format: (line) => (line === null ? '' : tagAnswer(line)),
  choices({ site, jobs, side }) {
    const lines = jobs.flatMap((_, index) => tacticsFor(site, jobs, index, side).map(({ line }) => line()));
    // Sorted, so that the order does not give the working form away.
    return [...new Set(lines)].sort().map((label) => ({ label, reply: tagAnswer(label) }));
  },
  closing: (_, stop) => CLOSINGS[stop] ?? 'You ran out of steps.',
};
