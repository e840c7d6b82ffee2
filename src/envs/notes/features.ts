/** The features that the note-taking environments share. Transfer between them runs through these. */
import { defineFeatures } from '../features';

export const ACTION_FEATURES = defineFeatures('action', {
  seenHelps: 'This episode showed that it brings the goal closer.',
  seenHarms: 'This episode showed that it loses the task or something needed.',
  seenWastes: 'This episode showed that it brings the goal no closer.',
  noteHelps: 'By the note, it brings the goal closer.',
  noteHarms: 'By the note, it loses the task or something needed.',
  noteWastes: 'By the note, it brings the goal no closer.',
  untested: 'Neither this episode nor the note says what it does.',
  mayHelp: 'If untested, the chance that it helps, from what is visible.',
  mayHarm: 'If untested, the chance that it harms, from what is visible.',
});

export const NOTE_FEATURES = defineFeatures('note', {
  blank: 'Says nothing on the subject.',
  keeps: 'Keeps a claim of the old note.',
  adds: 'Writes a new claim.',
  confirmed: 'The last transcript confirms the claim.',
  refuted: 'The last transcript rules the claim out.',
});
