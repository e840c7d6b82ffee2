/** The command lines on offer to the small policy: forms filled in with the task's own nouns. Many fail. */
import type { Claim } from '../../core/rollout';
import type { Job, Verb } from './draft';
import { isWindows, loginOf, nameOf, parentOf, showPath, type Side, type Site } from './paths';

/** FILE and TARGET are paths, FOLDER holds FILE, and a NAME is the last part of a path. */
const FORMS: Record<Verb, string[]> = {
  upload: [
    'scp FILE LOGIN:TARGET',
    'rsync FILE LOGIN:TARGET',
    'scp FILE HOST:TARGET',
    'scp FILE TARGET',
    'cp FILE LOGIN:TARGET',
  ],
  download: [
    'scp LOGIN:FILE TARGET',
    'rsync LOGIN:FILE TARGET',
    'scp HOST:FILE TARGET',
    'cp LOGIN:FILE TARGET',
    'wget HOST:FILE',
  ],
  rename: ['mv FILE TARGET', 'ren FILE NEWNAME', 'mv NAME NEWNAME', 'cp FILE TARGET'],
  move: ['mv FILE TARGET', 'mv NAME TARGET', 'cp FILE TARGET', 'Move-Item FILE TARGET'],
  copy: ['cp FILE TARGET', 'cp NAME TARGET', 'cat FILE > TARGET', 'xcopy FILE TARGET'],
  delete: ['rm FILE', 'rm NAME', 'rmdir FILE', 'sudo rm FILE'],
  chmod: ['chmod MODE FILE', 'chmod 0MODE FILE', 'chmod FILE MODE', 'sudo chmod MODE FILE'],
  mkdir: ['mkdir -p FILE', 'mkdir FILE', 'md FILE', 'touch FILE'],
  pack: ['PACK TARGET FILE', 'cd FOLDER && PACK NEWNAME NAME', 'PACK NEWNAME FILE'],
  extract: ['cd FOLDER && UNPACK NAME', 'UNPACK FILE', 'UNPACK NAME'],
};

/** What stands for PACK and UNPACK in each format, how to list an archive, and forms of its own. */
const TOOLS = {
  zip: {
    PACK: 'zip -r',
    UNPACK: 'unzip',
    list: 'unzip -l',
    pack: ['zip TARGET FILE', 'Compress-Archive FILE TARGET'],
    extract: ['unzip FILE -d FOLDER', 'tar -xf FILE'],
  },
  tar: {
    PACK: 'tar -cf',
    UNPACK: 'tar -xf',
    list: 'tar -tf',
    pack: ['tar -cf TARGET -C FOLDER NAME', 'tar -c FILE'],
    extract: ['tar -xf FILE -C FOLDER', 'unzip FILE -d FOLDER'],
  },
  gz: {
    PACK: 'tar -czf',
    UNPACK: 'tar -xzf',
    list: 'tar -tf',
    pack: ['tar -czf TARGET -C FOLDER NAME', 'gzip FILE'],
    extract: ['tar -xzf FILE -C FOLDER', 'unzip FILE -d FOLDER'],
  },
};

export interface Tactic {
  /** The same in every task, so that a note about it carries over. */
  subject: string;
  /** Filled in on demand, as most candidates are never typed. */
  line(): string;
  /** Set when it only changes machine. Otherwise it is meant to do the job. */
  goesTo?: Side;
}

export function isTransfer({ verb }: Job): boolean {
  return verb === 'upload' || verb === 'download';
}

function toolsFor({ verb, source, target }: Job): (typeof TOOLS)[keyof typeof TOOLS] {
  return TOOLS[(verb === 'pack' ? target! : source).split('.').at(-1) as keyof typeof TOOLS];
}

function formsFor(job: Job): string[] {
  const { verb } = job;
  if (verb !== 'pack' && verb !== 'extract') return FORMS[verb];
  const tools = toolsFor(job);
  const common = FORMS[verb].map((form) =>
    form.replace(/(UN)?PACK/, (tool) => tools[tool as 'PACK' | 'UNPACK']),
  );
  return [...common, ...tools[verb]];
}

function fill(form: string, site: Site, job: Job): string {
  const { verb, side, source, target = '' } = job;
  const targetSide = verb === 'upload' ? 'remote' : verb === 'download' ? 'local' : side;
  const nouns: Record<string, string> = {
    FILE: showPath(site, side, source),
    FOLDER: showPath(site, side, parentOf(source)),
    NAME: nameOf(source),
    TARGET: showPath(site, targetSide, target),
    NEWNAME: nameOf(target),
    MODE: target,
    LOGIN: loginOf(site),
    HOST: site.host,
  };
  return form.replace(/[A-Z]{4,}/g, (noun) => nouns[noun]);
}

/** The end of the task shows whether its last job worked. Before that, a quiet command needs a look. */
function lookAfter(job: Job): string {
  if (isTransfer(job)) return '';
  return job.verb === 'pack'
    ? ` && ${toolsFor(job).list} TARGET`
    : ` && ls ${job.target ? 'TARGET' : 'FILE'}`;
}

/** The tactics for one job of a task, with the prompt on one machine. */
export function tacticsFor(site: Site, jobs: Job[], index: number, side: Side): Tactic[] {
  const job = jobs[index];
  const look = index < jobs.length - 1 ? lookAfter(job) : '';
  const elsewhere = !isTransfer(job) && job.side !== side;
  const from = side === 'remote' ? 'logged in' : isWindows(site, side) ? 'on Windows' : 'on macOS or Linux';
  const purpose = isTransfer(job)
    ? job.verb
    : `${job.verb} ${job.side === 'local' ? 'locally' : 'on the server'}`;

  const forms = formsFor(job);
  const [usual] = forms;
  const offered = !elsewhere ? forms : side === 'local' ? [usual, `ssh LOGIN ${usual}`] : [usual];
  const tactics = offered.map((form): Tactic => ({
    subject: `To ${purpose}, ${from}: ${form}`,
    line: () => fill(form + look, site, job),
  }));
  const [form, goesTo] = side === 'local' ? (['ssh LOGIN', 'remote'] as const) : (['exit', 'local'] as const);
  const work = isTransfer(job) ? 'a transfer' : job.side === 'local' ? 'local work' : 'work on the server';
  return [...tactics, { subject: `Before ${work}: ${form}`, line: () => fill(form, site, job), goesTo }];
}

export function claimAbout(subject: string, works: boolean): Claim {
  const value = works ? 'works' : 'fails';
  return { subject, value, text: `${subject} ${value}` };
}
