import type { Job, TerminalTask } from '../../src/envs/terminal/draft';
import { loginOf, nameOf, parentOf, showPath, type Site } from '../../src/envs/terminal/paths';
import type { Fixture } from './fixture';

function commandsFor(site: Site, { verb, side, source, target = '' }: Job): string[] {
  const [file, folder, to] = [source, parentOf(source), target].map((path) => showPath(site, side, path));
  const z = (verb === 'pack' ? target : source).endsWith('.gz') ? 'z' : '';
  if (verb === 'upload') return [`scp ${file} ${loginOf(site)}:${target}`];
  if (verb === 'download') return [`scp ${loginOf(site)}:${source} ${showPath(site, 'local', target)}`];
  const work = {
    rename: [`mv ${file} ${to}`],
    move: [`mv ${file} ${to}`],
    copy: [`cp ${file} ${to}`],
    delete: [`rm ${file}`],
    chmod: [`chmod ${target} ${file}`],
    mkdir: [`mkdir -p ${file}`],
    pack: [
      `cd ${folder}`,
      `${target.endsWith('.zip') ? 'zip -r' : `tar -c${z}f`} ${nameOf(target)} ${nameOf(source)}`,
    ],
    extract: [`cd ${to}`, source.endsWith('.zip') ? `unzip ${file}` : `tar -x${z}f ${file}`],
  }[verb];
  return side === 'local' ? work : [`ssh ${loginOf(site)}`, ...work, 'exit'];
}

export default {
  variants: [{}],
  twin(task, rng) {
    const stray = [`/srv/stray-${rng.integer(0, 99)}`, { mode: '600', content: 'unseen' }] as const;
    return {
      ...task,
      files: { local: [...task.files.local, [...stray]], remote: [[...stray], ...task.files.remote] },
    };
  },
  winningReplies({ site, jobs }) {
    const lines = jobs.flatMap((job) => commandsFor(site, job));
    if (lines.at(-1) === 'exit') lines.pop();
    return lines.map((line) => `<answer>${line}</answer>`);
  },
} satisfies Fixture<TerminalTask>;
