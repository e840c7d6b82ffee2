import * as z from 'zod';
import { defineEnvironment } from '../contract';
import { ACTION_FEATURES } from '../notes/features';

export const terminal = defineEnvironment({
  title: 'TerminalSimulator',
  summary:
    'Manage files on a simulated computer and its server. Only the behaviour of commands lasts between tasks.',
  options: z.strictObject({}),
  features: [ACTION_FEATURES],
  stall: { window: 3, meaning: 'commands that fail' },
  hasNotes: true,
  load: async () => (await import('./world')).terminalWorld,
});
