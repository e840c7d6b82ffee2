/** Changes to the Lab's settings and tasks. One that no run could start from is refused, and the run on the page stays. */
import { messageOf, refusalOf } from '../../../core/errors';
import type { Dataset } from '../../../envs/contract';
import { trainingRefusal } from '../../../training/config/conflicts';
import { configure, differences, type Changes } from '../../../training/config/edit';
import type { Config } from '../../../training/config/schema';
import { LENGTH_SETTINGS, withLength } from '../../../training/length';
import { BUILT_IN } from '../../../training/registry';
import { inWords } from '../../components/settings/words';
import { notify } from '../notices';
import { shelve, unshelve } from './ownTasks';
import { beginRun, emptyRun, reset, useLab, type Lab } from './store';

function refuse(reason: string, path?: string): void {
  if (path) useLab.setState({ refused: { path, reason } });
  else notify({ topic: 'refused', tone: 'error', text: `Nothing was changed. ${inWords(reason)}` });
}

/** The run that a change began, until the learner has made it ready, and the one that it replaced. */
let onTrial: { generation: number; replaced: Lab; path?: string } | undefined;

/** Only the learner knows every reason to refuse a run, such as the memory that it would take. If it does, the change is undone. */
function beginOnTrial(begin: () => void, path?: string): void {
  const lab = useLab.getState();
  const replaced = onTrial?.replaced ?? lab;
  begin();
  // A run that could not start either is no place to go back to.
  const isSound = replaced.player === 'trained' && (!replaced.failure || replaced.mostRollouts !== undefined);
  if (isSound) onTrial = { generation: useLab.getState().generation, replaced, path };
}

useLab.subscribe(({ run, generation, mostRollouts, failure, mayPass }) => {
  if (onTrial?.generation !== generation || mostRollouts !== undefined) onTrial = undefined;
  if (!onTrial || !failure || mayPass) return;
  const { replaced, path } = onTrial;
  onTrial = undefined;
  if (run.dataset && !path) unshelve(run.dataset.environment);
  beginRun(replaced.run, replaced.id);
  useLab.setState({ target: replaced.target });
  refuse(failure, path);
});

/** The user's own tasks, or undefined for the built-in ones. Those for another environment wait until it is chosen. */
export function setDataset(dataset: Dataset | undefined): void {
  const { run } = useLab.getState();
  if (dataset) shelve(dataset);
  else if (run.dataset) unshelve(run.dataset.environment);
  const next = emptyRun(run.config, dataset);
  if (next.dataset === dataset) beginOnTrial(() => beginRun(next));
}

/** For a batch that is already known not to fit. */
function sizeRefusal({ batch }: Config, changed: string[]): string | undefined {
  const { mostRollouts = Infinity } = useLab.getState();
  const [path] = changed;
  const other = { 'batch.groups': batch.rollouts, 'batch.rollouts': batch.groups }[path];
  if (changed.length > 1 || !other || batch.groups * batch.rollouts <= mostRollouts) return undefined;
  return `${path} must be at most ${Math.floor(mostRollouts / other)} here, or an update would not fit in memory.`;
}

/** For a task that the policy has no words or room for. If a file fails to load, the learner will say so. */
function policyRefusal(config: Config): Promise<string | undefined> {
  return import('../../../rollouts/runner')
    .then(async ({ Runner }) => (await Runner.load({ config })).refusal())
    .catch(() => undefined);
}

function changeLength(config: Config): string | undefined {
  const { run, target } = useLab.getState();
  if (config.updates < ((run.checkpoint ?? run.adapter)?.update ?? 0))
    return 'updates cannot be fewer than are done. For a shorter run, press Reset first.';
  useLab.setState({ run: withLength(run, config), target: target && config.updates });
}

/**
 * Any change but that of the run's length begins a new run, and then calls `onBegun`. Returns the reason if the change
 * is refused at once. A reason that is found later goes to the field at `path`, or else into a notice.
 */
export function changeSettings(changes: Changes, path?: string, onBegun?: () => void): string | undefined {
  const { run, player, failure } = useLab.getState();
  let config: Config;
  try {
    config = configure(run.config, changes);
  } catch (error) {
    return messageOf(error);
  }
  const changed = Object.keys(differences(run.config, config));
  if (changed.length === 0) return undefined;
  if (changed.every((one) => LENGTH_SETTINGS.includes(one))) return changeLength(config);
  const atOnce = sizeRefusal(config, changed) ?? (player === 'trained' && trainingRefusal(config, BUILT_IN));
  if (atOnce) return atOnce;

  const begin = (next: Config): void => {
    beginOnTrial(() => reset(next), path);
    onBegun?.();
  };
  // It may take several changes to mend a run that cannot start.
  if (player !== 'trained' || failure || !BUILT_IN.policies[config.policy.kind].needsBriefText)
    return void begin(config);
  void policyRefusal(config).then((reason) => {
    // Another change may have gone through meanwhile.
    const now = useLab.getState().run.config;
    if (now.preset !== config.preset) return;
    const refusal = reason ?? refusalOf(() => begin(configure(now, changes)));
    if (refusal) refuse(refusal, path);
  });
}
