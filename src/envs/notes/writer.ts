import type { Choose } from '../features';
import type { Claim } from '../../core/rollout';
import type { Topic } from '../agent';
import { NOTE_FEATURES } from './features';

const { at } = NOTE_FEATURES;

/** The update-context episode: one sampled decision per subject, to keep, drop, add or replace a claim. */
export function writeNote(old: readonly Claim[], topics: Topic[], choose: Choose): Claim[] {
  const unreviewed: Topic[] = old
    .filter((claim) => !topics.some((topic) => topic.subject === claim.subject))
    .map((claim) => ({ subject: claim.subject, options: [{ claim, evidence: 'none' }] }));

  const note: Claim[] = [];
  for (const { subject, options } of [...topics, ...unreviewed]) {
    const held = old.find((claim) => claim.subject === subject)?.value;
    const chosen = choose({
      question: subject,
      features: NOTE_FEATURES,
      candidates: [undefined, ...options],
      describe(option, row) {
        if (!option) row[at.blank] = 1;
        else {
          row[option.claim.value === held ? at.keeps : at.adds] = 1;
          if (option.evidence !== 'none') row[at[option.evidence]] = 1;
        }
      },
      label: (option) => option?.claim.text ?? (held === undefined ? 'Say nothing' : 'Drop the claim'),
    });
    if (chosen) note.push(chosen.claim);
  }
  return note;
}
