import type { Run } from '../../../training/run';
import { download, fileStem } from '../../components/download';
import { defaultName } from './names';

/** A name that the user gave goes into the file. */
export async function downloadRun(run: Run, name = run.name ?? defaultName(run)): Promise<void> {
  const { writeRunFile } = await import('../../../training/runFile');
  const named = { ...run, name: name === defaultName(run) ? undefined : name };
  download(`${fileStem(name)}.run.json`, writeRunFile(named), 'application/json');
}
