import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean, range } from '../../src/core/math';
import { Rng } from '../../src/core/rng';
import { parentOf } from '../../src/envs/terminal/paths';
import { ALIASES, COMMANDS } from '../../src/envs/terminal/shell';
import { claimAbout } from '../../src/envs/terminal/tactics';
import { COMPOSITE_TYPES, SINGLE_TYPES, taskOfType } from '../../src/envs/terminal/tasks';
import { terminalWorld as world } from '../../src/envs/terminal/world';
import { claimsWith, menuOf, playActions, playReplies, wins } from './play';
import fixture from './terminal.fixture';

const SERVER = 'ops@192.168.0.9';
const file = (content) => ({ mode: '644', content });

function sandbox(system = 'Linux', more = {}) {
  const home = system === 'Linux' ? '/home/user' : '/Users/user';
  return {
    site: { system, host: '192.168.0.9', user: 'ops' },
    jobs: [{ verb: 'mkdir', side: 'remote', source: '/never/made' }],
    files: {
      local: [
        [`${home}/a.txt`, file('alpha')],
        [`${home}/work/docs/b.txt`, file('beta')],
      ],
      remote: [['/opt/c.txt', file('gamma')]],
    },
    checks: [{ side: 'remote', path: '/never/made', is: 'folder' }],
    ...more,
  };
}
const outputOf = (lines, system?) => playActions(world, sandbox(system), lines).game.observe().last.output;

describe('commands', () => {
  test.each([
    [['ls'], 'a.txt\nwork/'],
    [['cd work/docs/.. ; pwd; cd; pwd'], '/home/user/work\n/home/user'],
    [['chmod 750 a.txt', 'ls -l a.txt'], '-rwxr-x--- a.txt'],
    [['cp a.txt work && cat work/a.txt ~/a.txt'], 'alpha\nalpha'],
    [['mv work play', 'cat play/docs/b.txt; ls'], 'beta\na.txt\nplay/'],
    [['touch "two words" && rm -r work a.txt && dir'], 'two words'],
    [['ren work/docs/b.txt z.txt', 'type work/docs/z.txt'], 'beta'],
    [['cat nope && echo no; echo yes'], 'cat: nope: No such file or directory\nyes'],
    [
      [`ssh ${SERVER}`, 'whoami; pwd; exit; whoami'],
      'ops\n/home/ops\nConnection to 192.168.0.9 closed.\nuser',
    ],
    [[`scp -r work ${SERVER}:/opt`, `ssh ${SERVER}`, 'cat /opt/work/docs/b.txt'], 'beta'],
    [[`rsync -avz ${SERVER}:/opt/c.txt .`, 'cat c.txt'], 'gamma'],
    [['tar czf w.tgz work/docs', 'tar -xf w.tgz && cat docs/b.txt'], 'beta'],
    [['zip -r w.zip work', 'unzip w.zip -d out', 'cat out/work/docs/b.txt'], 'beta'],
    [['gzip a.txt', 'ls; gunzip a.txt.gz; cat a.txt'], 'a.txt.gz\nwork/\nalpha'],
  ])('%j prints %j', (lines, output) => {
    expect(outputOf(lines)).toBe(output);
  });

  test('Windows has drives and backslashes, and lacks the Unix tools until it logs in', () => {
    expect(outputOf(['cd C:\\Users\\user\\work && pwd && type docs\\b.txt'], 'Windows')).toBe(
      'C:\\Users\\user\\work\nbeta',
    );
    for (const name of ['chmod', 'touch', 'rsync', 'tar', 'gzip', 'gunzip']) {
      expect(outputOf([name], 'Windows')).toBe(`${name}: command not found`);
      expect(outputOf([`ssh ${SERVER}`, name], 'Windows')).not.toContain('not found');
      expect(outputOf([name], 'macOS')).not.toContain('not found');
    }
  });

  test.each([
    ['scp fails while logged in', [`ssh ${SERVER}`, `scp /opt/c.txt ${SERVER}:/opt/d`], /local machine only/],
    ['so does rsync', [`ssh ${SERVER}`, `rsync /opt/c.txt ${SERVER}:/opt/d`], /local machine only/],
    ['ssh ignores a trailing command', [`ssh ${SERVER} rm /opt/c.txt`, 'cat /opt/c.txt'], /^gamma$/],
    ['tar has no -C', ['tar -cf w.tar work', 'tar -xf w.tar -C /home'], /invalid option 'C'/],
    ['nested mkdir needs -p', ['mkdir x/y'], /No such file/],
    ['zip needs -r for a folder', ['zip w.zip work && unzip -l w.zip'], /^0 files$/],
    ['chmod takes no symbols', ['chmod +x a.txt'], /invalid mode/],
    ['chmod takes no fourth digit', ['chmod 0644 a.txt'], /invalid mode/],
    ['pipes are refused', ['rm a.txt | ls'], /not supported/],
    ['a refused line does nothing', ['rm a.txt; echo x > y', 'cat a.txt'], /^alpha$/],
    ['there are no wildcards', ['rm *.txt'], /No such file/],
    ['a folder cannot move into itself', ['mv work work/docs'], /into itself/],
    [
      'the disk is finite',
      [
        range(30)
          .map((n) => `cp -r work ${n}; mv ${n} work`)
          .join(';'),
      ],
      /No space left/,
    ],
    ['so is a line', [`echo ${'x'.repeat(2000)}`], /at most 2000 characters/],
  ])('%s', (_, lines, output) => {
    expect(outputOf(lines)).toMatch(output);
  });

  test('any text gets a reply from within the world, and leaves the disks whole', () => {
    const name = fc.constantFrom(...COMMANDS.keys(), ...ALIASES.keys(), 'constructor', '__proto__');
    const word = fc.oneof(
      {
        weight: 6,
        arbitrary: fc.constantFrom(
          '/',
          '.',
          '..',
          '~',
          '""',
          'a.txt',
          'a.txt/',
          'a.txt/x',
          'work',
          'work/',
          'x',
          'C:\\',
          '755',
          SERVER,
          `${SERVER}:`,
          `${SERVER}:/`,
        ),
      },
      {
        weight: 2,
        arbitrary: fc.constantFrom('-r', '-p', '-rf', '-cf', '-czf', '-xf', '-d', '-l', '--', '-'),
      },
      { weight: 1, arbitrary: fc.string({ unit: 'binary' }) },
    );
    const call = fc.tuple(name, fc.array(word, { maxLength: 4 })).map((parts) => parts.flat().join(' '));
    const line = fc.oneof(
      fc.string(),
      fc.array(call, { maxLength: 8 }).map((calls) => calls.join(';')),
    );
    const lines = fc.array(line, { minLength: 1, maxLength: 12, size: 'max' });
    fc.assert(
      fc.property(fc.constantFrom('Windows', 'macOS', 'Linux'), lines, (system, typed) => {
        const { game, text } = playActions(world, sandbox(system), typed);
        expect(text).toMatch(/^Step \d+ of 12\.\n[^]+\n[^]+[$>]$/);
        for (const tree of Object.values(game.board().trees)) {
          const folders = new Set(tree.filter(({ folder }) => folder).map(({ path }) => path));
          expect(tree.filter(({ path }) => !folders.has(parentOf(path)) || /.\/$/.test(path))).toEqual([]);
        }
      }),
      { numRuns: 1500 },
    );
  });
});

describe('goals', () => {
  const stopAfter = (check, ...lines) =>
    playActions(world, sandbox('Linux', { checks: [{ side: 'local', ...check }] }), lines).step.stop;

  test('a file needs the right content', () => {
    const check = { is: 'file', path: '/home/user/z', content: 'alpha' };
    expect(stopAfter(check, 'touch z')).toBeUndefined();
    expect(stopAfter(check, 'cp work/docs/b.txt z')).toBeUndefined();
    expect(stopAfter(check, 'cp a.txt z')).toBe('success');
  });

  test('an archive needs the right place, format and entries', () => {
    const content = { format: 'gzip', inner: { format: 'tar', files: [['docs/b.txt', 'beta']] } };
    const check = { is: 'file', path: '/home/user/work/docs.tar.gz', content };
    expect(stopAfter(check, 'tar -czf docs.tar.gz work/docs')).toBeUndefined();
    expect(stopAfter(check, 'cd work', 'tar -cf docs.tar.gz docs')).toBeUndefined();
    expect(stopAfter(check, 'cd work', 'tar -czf docs.tar.gz docs/b.txt')).toBeUndefined();
    expect(stopAfter(check, 'cd work', 'tar -czf docs.tar.gz docs')).toBe('success');
    expect(stopAfter(check, 'cd work', 'tar -cf docs.tar docs && gzip docs.tar')).toBe('success');
  });

  test.each(Object.entries({ ...SINGLE_TYPES, ...COMPOSITE_TYPES }))(
    '%s pays exactly 1, and needs every step',
    (_, type) => {
      for (const seed of range(30)) {
        const task = taskOfType(type, new Rng(seed));
        const replies = fixture.winningReplies(task);
        expect(playReplies(world, task, replies).step).toEqual({ reward: 1, stop: 'success' });
        replies.forEach((reply, index) => {
          const rest = playReplies(world, task, replies.with(index, '<answer>pwd</answer>'));
          expect(rest.step.stop, `without ${reply}`).toBeUndefined();
        });
      }
    },
  );
});

describe('tasks', () => {
  const tasks = world.createTasks(new Rng(1), 1000, 'test');

  test('a solver wins 1,000 within the step limit', () => {
    expect(tasks.filter((task) => !wins(world, task, fixture.winningReplies(task)))).toEqual([]);
  });

  test('9 single and 8 composite types share the tasks evenly, on three systems', () => {
    const typesOf = (some) => new Set(some.map(({ jobs }) => jobs.map(({ verb }) => verb).join())).size;
    expect(typesOf(tasks.filter(({ jobs }) => jobs.length === 1))).toBe(9);
    expect(typesOf(tasks.filter(({ jobs }) => jobs.length > 1))).toBe(8);
    expect(mean(tasks.map(({ jobs }) => +(jobs.length > 1)))).toBeCloseTo(0.5, 1);
    expect(new Set(tasks.map(({ site }) => site.system))).toEqual(new Set(['Windows', 'macOS', 'Linux']));
  });

  test('the commands on offer can win each of them', () => {
    // Goes back a step when a command is not on the way to a win.
    const canWin = (task, replies) => {
      const { game, step } = playReplies(world, task, replies);
      if (step?.stop || game.observe().last?.failed || replies.length === 4) return step?.stop === 'success';
      return world.text
        .choices(game.observe())
        .some(({ reply }) => !replies.includes(reply) && canWin(task, [...replies, reply]));
    };
    expect(tasks.slice(0, 150).filter((task) => !canWin(task, []))).toEqual([]);
  });
});

describe('the agent', () => {
  const task = sandbox();
  const agentWith = (note) => world.createAgent(world.start(task).observe(), note, new Rng(1));

  test('cannot tell a working command from a trap without a note', () => {
    const untested = { untested: 1, mayHelp: 0.333 };
    expect(menuOf(agentWith([]))).toEqual({
      'mkdir -p /never/made': untested,
      [`ssh ${SERVER} mkdir -p /never/made`]: untested,
      [`ssh ${SERVER}`]: untested,
    });
  });

  test('reviews what it tried, and reads that back in another task', () => {
    const agent = agentWith([]);
    const lines = [`ssh ${SERVER}`, 'mkdir /never/made'];
    lines.forEach((line, index) => {
      menuOf(agent, line);
      agent.observe(playActions(world, task, lines.slice(0, index + 1)).game.observe());
    });
    menuOf(agent, 'mkdir -p /never/made');
    expect(claimsWith('confirmed', agent.review('success'))).toEqual([
      'To mkdir on the server, logged in: mkdir FILE fails',
      'To mkdir on the server, logged in: mkdir -p FILE works',
      'Before work on the server: ssh LOGIN works',
    ]);

    const other = taskOfType(COMPOSITE_TYPES['mkdir+upload'], new Rng(1));
    const note = [claimAbout('Before work on the server: ssh LOGIN', true)];
    const menu = menuOf(world.createAgent(world.start(other).observe(), note, new Rng(1)));
    expect(menu[`ssh ${other.site.user}@${other.site.host}`]).toEqual({ noteHelps: 1 });
  });
});
