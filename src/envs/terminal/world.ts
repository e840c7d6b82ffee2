import { range } from '../../core/math';
import type { AgentWorld } from '../agent';
import { TerminalAgent } from './agent';
import type { TerminalTask } from './draft';
import { startTerminal, type TerminalAction, type TerminalObservation } from './game';
import { claimAbout, tacticsFor } from './tactics';
import { generateTask } from './tasks';
import { terminalText } from './text';

export const terminalWorld: AgentWorld<TerminalTask, TerminalObservation, TerminalAction> = {
  stepLimit: 12,
  createTasks: (rng, count) => range(count).map(() => generateTask(rng)),
  start: startTerminal,
  text: terminalText,
  createAgent: (first, note) => new TerminalAgent(first, note),
  claims({ site, jobs }) {
    const tactics = jobs.flatMap((_, index) =>
      (['local', 'remote'] as const).flatMap((side) => tacticsFor(site, jobs, index, side)),
    );
    const subjects = new Set(tactics.map(({ subject }) => subject));
    return [...subjects].flatMap((subject) => [claimAbout(subject, true), claimAbout(subject, false)]);
  },
};
