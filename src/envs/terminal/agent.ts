import type { Choose } from '../features';
import type { Claim, StopReason } from '../../core/rollout';
import type { Agent, Situation, Topic } from '../agent';
import { ACTION_FEATURES } from '../notes/features';
import type { TerminalAction, TerminalObservation } from './game';
import { claimAbout, isTransfer, tacticsFor, type Tactic } from './tactics';

const { at } = ACTION_FEATURES;

/** Takes the task's jobs in order. It knows nothing of shells but what the output and its note say. */
export class TerminalAgent implements Agent<TerminalObservation, TerminalAction> {
  private job = 0;
  /** Whether each tactic works, by this episode and by the note. */
  private readonly seen = new Map<string, boolean>();
  private readonly noted: Map<string, boolean>;
  /** Changes of machine during this job. They are judged by where the job gets done. */
  private trips: Tactic[] = [];
  /** The tactic whose output it has not been shown. */
  private pending: Tactic | undefined;

  constructor(
    private now: TerminalObservation,
    note: readonly Claim[],
  ) {
    this.noted = new Map(note.map(({ subject, value }) => [subject, value === 'works']));
  }

  act(choose: Choose): TerminalAction {
    const candidates = this.tactics();
    const untested = candidates.filter((tactic) => this.believed(tactic) === undefined).length;
    this.pending = choose({
      question: 'Which command?',
      features: ACTION_FEATURES,
      candidates,
      describe: ({ subject }, row) => {
        if (this.seen.has(subject)) row[this.seen.get(subject) ? at.seenHelps : at.seenWastes] = 1;
        else if (this.noted.has(subject)) row[this.noted.get(subject) ? at.noteHelps : at.noteWastes] = 1;
        else {
          row[at.untested] = 1;
          row[at.mayHelp] = 1 / untested;
        }
      },
      label: ({ line }) => line(),
    });
    return this.pending.line();
  }

  observe(observation: TerminalObservation): void {
    const { jobs, side, last } = observation;
    const tactic = this.pending!;
    const job = jobs[this.job];
    if (tactic.goesTo) this.trips.push(tactic);
    else {
      // unzip -l lists an archive that was made without -r as empty, and does not fail.
      const looksRight = !last!.failed && !last!.output.endsWith('0 files');
      // Had the last job been done, the task would have ended.
      this.settle(tactic, looksRight && (isTransfer(job) || job.side === side) && this.job < jobs.length - 1);
    }
    this.pending = undefined;
    this.now = observation;
  }

  situation(): Situation {
    const tactics = this.tactics();
    const known = tactics.filter((tactic) => this.believed(tactic) !== undefined);
    return { confidence: known.length / tactics.length, nearness: 1 / (this.now.jobs.length - this.job) };
  }

  review(stop: StopReason): Topic[] {
    // The transcript omits the last output, but the closing line tells whether the task was done.
    if (this.pending && stop === 'success') this.settle(this.pending, true);
    return [...this.seen].map(([subject, worked]) => ({
      subject,
      options: [true, false].map((works) => ({
        claim: claimAbout(subject, works),
        evidence: works === worked ? 'confirmed' : 'refuted',
      })),
    }));
  }

  private tactics(): Tactic[] {
    return tacticsFor(this.now.site, this.now.jobs, this.job, this.now.side);
  }

  private believed({ subject }: Tactic): boolean | undefined {
    return this.seen.get(subject) ?? this.noted.get(subject);
  }

  private settle({ subject }: Tactic, worked: boolean): void {
    this.seen.set(subject, worked);
    if (!worked) return;
    for (const trip of this.trips) this.seen.set(trip.subject, trip.goesTo === this.now.side);
    this.trips = [];
    this.job = Math.min(this.job + 1, this.now.jobs.length - 1);
  }
}
