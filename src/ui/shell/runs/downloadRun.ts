import type { Run } from '../../../training/run';
import { withWorkers } from '../../../workers/open';
import type * as RunFile from '../../../workers/roles/runFile';
import { download, fileStem } from '../../components/download';
import { defaultName } from './names';

/** A name that the user gave goes into the file. */
export async function downloadRun(run: Run, name = run.name ?? defaultName(run)): Promise<void> {
  const named = { ...run, name: name === defaultName(run) ? undefined : name };
  await withWorkers<typeof RunFile>('runFile', 1, new AbortController().signal, async ([worker]) =>
    download(`${fileStem(name)}.run.json`, await worker.writeRunFile(named), 'application/json'),
  );
}
