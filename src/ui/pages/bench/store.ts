/** What is on the Bench, which is always in its address too. */
import { create } from 'zustand';
import { OWN } from '../../../algorithms/advantages/methods/own';
import { InputError, refusalOf } from '../../../core/errors';
import { isExact } from '../../../experiments/truth/entrants';
import { configure, type Changes } from '../../../training/config/edit';
import { readLink, writeLink } from '../../../training/config/link';
import type { Config } from '../../../training/config/schema';
import { presetConfig } from '../../../training/presets';
import { dismiss, notify } from '../../shell/notices';
import { currentRoute } from '../../shell/route';
import { draft } from '../../components/own/store';

const onProbe = (preset: string, code: string): Config =>
  presetConfig(preset, { 'credit.estimator': OWN, 'credit.code': code });

export const useBench = create<{ config: Config }>(() => ({ config: onProbe('probe-chores', draft()) }));

export const LEADERBOARD = 'leaderboard';

export function benchAddress(config: Config, tab?: string): string {
  return `#/bench${tab === LEADERBOARD ? `/${tab}` : ''}?${writeLink({ config, hidden: [] })}`;
}

/** Returns the reason if the change is refused. */
export function changeBench(changes: Changes): string | undefined {
  return refusalOf(() => useBench.setState(({ config }) => ({ config: configure(config, changes) })));
}

export function chooseProbe(preset: string): void {
  useBench.setState(({ config }) => ({ config: onProbe(preset, config.credit.code) }));
}

export function readBenchAddress(): void {
  const { page, query } = currentRoute();
  if (page !== 'bench' || query === '') return;
  const refusal = refusalOf(() => {
    const { config } = readLink(query);
    if (!isExact(config)) throw new InputError('The Bench takes only a probe that is never cut.');
    useBench.setState({
      config: configure(config, { 'credit.estimator': OWN, 'credit.code': config.credit.code || draft() }),
    });
  });
  if (refusal) notify({ topic: 'link', tone: 'error', text: `This link was not opened. ${refusal}` });
  else dismiss('link');
}
