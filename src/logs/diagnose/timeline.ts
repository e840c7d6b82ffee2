/** A diagnosis that knows time: what changed and when, and what differs around it. */
import { bestFirst } from '../../core/lists';
import { mine, type Sample } from './behaviours/traits';
import type { Opened } from '../inspect/open';
import type { Pause } from '../inspect/pass';
import { changeAlongside, changesIn, type Change } from './changes';
import type { GroupFacts } from './facts';
import { figure, percent, stepsText, type Finding } from './finding';
import { readingOf, seriesOf, type Named, type Reading, type Series } from './measures';
import { isWithin, locusOf, suspectsOf, type Locus, type Suspect } from './suspects';

export type Explained = Change & { suspects: Suspect[]; locus?: Locus };

const AS_LOGGED = 'reward, with errors as logged';

/** The lab's own measures: each one's title, and the direction that harms training. */
const WATCHED: Record<string, [title: string, harmful: number]> = {
  reward: ['Reward', -1],
  [AS_LOGGED]: ['Reward, with errors as logged,', -1],
  truncated: ['The share cut short', 1],
  unscored: ['The share unscored', 1],
  repeating: ['The share that repeat themselves', 1],
  length: ['Length', 0],
  flat: ['The share of flat groups', 0],
};
const MOST_FIELDS = 24;
/** Changes this close are taken for one event. */
const SAME_TIME = 3;
const MOST_EVENTS = 5;
const SUSPECT_BYTES = 6e6;

const readerOf = (measure: string): Reading =>
  measure === AS_LOGGED ? ({ reward, recorded }) => reward ?? recorded.loggedReward : readingOf(measure);
const titleOf = (measure: string): string =>
  Object.hasOwn(WATCHED, measure) ? WATCHED[measure][0] : measure;
const harmOf = (measure: string): number => (Object.hasOwn(WATCHED, measure) ? WATCHED[measure][1] : 0);
const gravity = ({ measure, isBad, size }: Change): number =>
  (isBad ? 100 : 0) + (measure === 'reward' ? 50 : 0) + Math.min(size, 10);

/** Those that happen together, with the gravest first. */
function eventsOf<Found extends Change>(changes: Found[]): Found[][] {
  const events: Found[][] = [];
  for (const change of bestFirst(changes, gravity)) {
    const event = events.find(
      ([first]) => first.measure !== change.measure && Math.abs(first.step - change.step) <= SAME_TIME,
    );
    if (event) event.push(change);
    else events.push([change]);
  }
  return events;
}

/** The changes in the `charted` rollouts, the gravest first. What differs around them is looked for in their whole `groups`. */
export async function explainChanges(
  log: Opened,
  charted: GroupFacts[],
  groups: GroupFacts[],
  catalogue: Named[],
  pause?: Pause,
): Promise<Explained[]> {
  const hasErrors = groups.some(({ rollouts }) =>
    rollouts.some(({ recorded }) => recorded.loggedReward !== undefined),
  );
  const logged = catalogue.filter(({ numeric, isLogged }) => numeric && isLogged).slice(0, MOST_FIELDS);
  const changes: Change[] = [];
  const series = new Map<string, Series>();
  for (const measure of [
    ...Object.keys(WATCHED).filter((name) => name !== AS_LOGGED || hasErrors),
    ...logged.map(({ name }) => name),
  ]) {
    const own = seriesOf(charted, readerOf(measure));
    // A field that is the reward under another name has nothing to add.
    if (series.has('reward') && JSON.stringify(own) === JSON.stringify(series.get('reward'))) continue;
    series.set(measure, own);
    changes.push(...changesIn(measure, own, harmOf(measure)));
    await pause?.(0);
  }
  // Once a change for the worse has fixed the steps, less evidence will do to say what reward and length did in them.
  for (const event of eventsOf(changes).filter(([{ isBad, until }]) => isBad && until === undefined))
    for (const measure of ['reward', 'length'].filter((name) => !event.some((one) => one.measure === name))) {
      const other = changeAlongside(event[0], measure, series.get(measure)!, harmOf(measure));
      if (other && (measure === 'length' || other.isBad)) changes.push(other);
    }
  const explained: Explained[] = [];
  for (const [rank, event] of eventsOf(changes).entries()) {
    const around = groups.filter(({ step }) => event[0].windows.some((window) => isWithin(step, window)));
    const sample: Sample | undefined =
      rank < MOST_EVENTS ? await mine(log, around, SUSPECT_BYTES, { catalogue, pause }) : undefined;
    for (const [place, change] of event.entries()) {
      const read = readerOf(change.measure);
      const suspects = sample && place < 4 ? suspectsOf(change, read, sample) : [];
      explained.push({
        ...change,
        suspects,
        locus: sample && place === 0 ? locusOf(change, read, around, catalogue) : undefined,
      });
    }
  }
  return explained;
}

function movementOf({ measure, before, after }: Change): string {
  const write = titleOf(measure).startsWith('The share') ? percent : figure;
  return `${after < before ? 'falls' : 'rises'} from ${write(before)} to ${write(after)}`;
}

/** The rollouts after a change, with those that lie furthest its way first. */
function rolloutsAfter(
  { measure, before, after, windows }: Change,
  groups: GroupFacts[],
): Finding['rollouts'] {
  const read = readerOf(measure);
  const later = groups
    .filter(({ step }) => isWithin(step, windows[1]))
    .flatMap((group) =>
      group.rollouts.map((rollout, place) => ({
        group,
        place,
        value: Number(read(rollout, group) ?? before),
      })),
    );
  return bestFirst(later, ({ value }) => Math.min(1, (value - before) / (after - before))).map(
    ({ group, place }) => [group.index, place],
  );
}

function findingOf([change, ...others]: Explained[], groups: GroupFacts[]): Finding {
  const { measure, step, until, isBad, size, suspects, locus, windows } = change;
  const shift = (pair: number[]): string => pair.map(figure).join(' → ');
  const listed = suspects
    .slice(0, 3)
    .map(({ behaviour, before, after }) => `${behaviour} (${percent(before)} → ${percent(after)})`);
  const sentences = [
    `That is ${stepsText(windows[0])} against ${stepsText(windows[1])}.`,
    listed.length > 0
      ? `What differs most, as a share of rollouts: ${listed.join('; ')}.`
      : 'No behaviour or field was found that tells them apart.',
    locus &&
      `It lies mostly where ${locus.field} is ${locus.values.join(' or ')}: ${shift(locus.inside)} there, and ${shift(locus.outside)} elsewhere.`,
    others.length > 0 &&
      `At the same time, ${others
        .slice(0, 4)
        .map(
          (other) =>
            `${titleOf(other.measure).replace(/^(The|Length|Reward)/, (word) => word.toLowerCase())} ${movementOf(other)}`,
        )
        .join('; ')}.`,
    listed.length > 0 && 'These go with the change, and need not be its cause.',
  ];
  return {
    kind: 'change',
    severity: !isBad ? 'note' : size >= 0.5 ? 'problem' : 'warning',
    title: `${titleOf(measure)} ${movementOf(change)} ${until === undefined ? `at step ${step}` : `over steps ${step}–${until}`}`,
    detail: sentences.filter(Boolean).join(' '),
    action: isBad
      ? `Compare the rollouts before and after step ${step}${locus ? ` where ${locus.field} is ${locus.values.join(' or ')}` : ''}, and check what changed in the run then.`
      : undefined,
    rollouts: rolloutsAfter(change, groups),
    steps: [windows[0][0], windows[1][1]],
    filter: suspects.find(({ before, after }) => after > before)?.filter,
    fields: Object.hasOwn(WATCHED, measure) ? undefined : [measure],
  };
}

export function changeFindings(changes: Explained[], groups: GroupFacts[]): Finding[] {
  return eventsOf(changes)
    .slice(0, MOST_EVENTS)
    .map((event) => findingOf(event, groups));
}
