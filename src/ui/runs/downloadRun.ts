import type { Run } from '../../training/run';
import { download, fileStem } from '../shared/download';

export async function downloadRun(
  run: Run,
  name = `${run.config.preset} seed ${run.config.seed}`,
): Promise<void> {
  const { writeRunFile } = await import('../../training/runFile');
  download(`${fileStem(name)}.run.json`, writeRunFile(run), 'application/json');
}
