import { Rng } from '../src/core/rng';
import { button, enter, expect, openLab, outcome, status, test, trainToEnd } from './lab';

const PRESETS = ['cod-lake', 'cod-alchemy', 't3-numbers', 't3-circuits'];
const PLACES = ['lake', 'alchemy', 'numbers', 'circuits'];
const PLAYERS = ['features', 'features', 'features', 'llm', 'human'];
const BUTTONS = ['Train', 'Train', 'Train', 'Pause', 'Pause', 'Step', 'Step', 'Reset'];
const ACTIONS = [
  ...BUTTONS,
  'preset',
  'environment',
  'environment',
  'player',
  'tab',
  'tab',
  'bad seed',
  'T3',
];

/** Runs in the page, as searching it by label or role would take most of the test's time. False if there was nothing to press. */
function press([action, value]) {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const field = (label) => all('[aria-label="Setup"] label').find((one) => one.textContent === label).control;
  const set = (control, next, event) => {
    if (control.value === next) return false;
    Object.getOwnPropertyDescriptor(control.constructor.prototype, 'value').set.call(control, next);
    return control.dispatchEvent(new Event(event, { bubbles: true }));
  };
  const click = (node) => (node?.click(), node !== undefined);
  if (action === 'preset') return set(field('Preset'), value, 'change');
  if (action === 'environment') return set(field('Environment'), value, 'change');
  if (action === 'T3') return set(field('Truncation'), 't3', 'change');
  if (action === 'player') return click(all(`[aria-label="Player"] [value="${value}"]:not(:checked)`)[0]);
  if (action === 'tab') return click(all('[role="tab"]').at(value % all('[role="tab"]').length));
  if (action !== 'bad seed') return click(all('button:enabled').find((node) => node.textContent === action));
  set(field('Seed'), '-1', 'input');
  return field('Seed').dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
}

/** Runs in the page. */
function look() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.textContent);
  return {
    query: location.hash.split('?')[1],
    environment: all('select:has([value="circuits"])')[0].value,
    notices: texts('header [role="alert"]'),
    failures: texts('main .mantine-Alert-root'),
    refused: all('[aria-invalid="true"]').map((control) => control.labels[0].textContent),
    update: Number(/update (\d+)\/\d/.exec(texts('[aria-label="Training controls"]'))?.[1] ?? 0),
    marks: all('.recharts-line-curve[d], [data-cell]:not([data-untrained] *)').length,
  };
}

/** The settings, other than the environment, that differ between two addresses. */
function changedBetween(before, after) {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => path !== 'environment' && before.get(path) !== after.get(path));
}

test('200 random presses leave no error, no stale data and no untrue notice', async ({ page }) => {
  const rng = new Rng(2026);
  await openLab(page);
  await button(page, 'Advanced settings').click();
  const pressed = new Set();
  let refused = [];
  let noticed = 0;
  let gaveWay = 0;
  let lastQuery = new URLSearchParams((await page.evaluate(look)).query);
  for (let count = 0; count < 200; count++) {
    const action = rng.pick(ACTIONS);
    const value = rng.pick(
      { preset: PRESETS, environment: PLACES, player: PLAYERS }[action] ?? [rng.integer(0, 100)],
    );
    // The button may have changed or been disabled since, as it may under a user's finger.
    const happened = await page.evaluate(press, [action, value]);
    await page.waitForTimeout(rng.integer(0, 60));
    const seen = await page.evaluate(look);
    const query = new URLSearchParams(seen.query);
    const context = `press ${count}: ${action} ${value}`;
    if (happened) pressed.add(action);

    const asksQuestions = ['numbers', 'circuits'].includes(seen.environment);
    const beginsRun = ['preset', 'environment', 'player', 'Reset', 'T3'].includes(action);
    if (happened && beginsRun) {
      gaveWay = action === 'environment' ? changedBetween(lastQuery, query).length : 0;
      refused = [];
      expect([seen.update, seen.marks], context).toEqual([0, 0]);
    } else if (action === 'bad seed') refused = ['Seed'];
    lastQuery = query;
    expect(seen.refused, context).toEqual(refused);
    expect(seen.failures, context).toEqual([]);

    // The only notice is of what this run's environment changed. It may have expired.
    for (const notice of seen.notices) expect(notice.match(/ is now /g)?.length, context).toBe(gaveWay);
    noticed += seen.notices.length;
    // A sequence that gave way comes back.
    if (query.get('preset').startsWith('cod'))
      expect(query.get('sequence.tasks'), context).toBe(asksQuestions ? '1' : null);
  }
  expect(pressed).toEqual(new Set(ACTIONS));
  expect(noticed).toBeGreaterThan(0);

  // Whatever run the presses ended on is the one an undisturbed visit gives.
  await page.evaluate(press, ['player', 'features']);
  await expect(status(page)).not.toHaveText('Preparing');
  await page.evaluate(press, ['Pause']);
  await expect(status(page)).toHaveText(/Ready|Paused|Finished/);
  await enter(page, 'Updates', (await page.evaluate(look)).update + 10);
  await page.evaluate(press, ['Train']);
  await expect(status(page)).toHaveText('Finished');
  const disturbed = await outcome(page);
  await button(page, 'Reset').click();
  await trainToEnd(page);
  expect(disturbed).toEqual(await outcome(page));
});
