import { BUILT_IN } from '../../../../training/registry';
import { environmentsOf, type Config } from '../../../../training/config/schema';
import { saveNow } from '../../../shell/runs/autosave';

export interface Peer {
  id: string;
  label: string;
  config: Config;
}

/** The saved runs that hold a policy, newest first. */
export async function trainedRuns(): Promise<Peer[]> {
  await saveNow();
  const { configOf, database } = await import('../../../shell/runs/database');
  const entries = await database.runs.orderBy('savedAt').reverse().toArray();
  const peers: Peer[] = [];
  for (const { id, name, update, player } of entries) {
    const config = player ? undefined : await configOf(id);
    if (config) peers.push({ id, label: `Peers: ${name}, at update ${update}`, config });
  }
  return peers;
}

/** Whether it was trained where the person plays, and can read the text there. A run of the first release names no kind of policy. */
export function fits({ config: trained }: Peer, played: Config): boolean {
  const reads = played.textStyle === 'brief' || !BUILT_IN.policies[trained.policy.kind]?.needsBriefText;
  return reads && environmentsOf(played).every((name) => environmentsOf(trained).includes(name));
}
