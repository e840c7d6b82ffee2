import { defineFeatures } from '../../envs/features';

/** What the small policy's critic sees. */
export const STATE_FEATURES = defineFeatures('state', {
  confidence: 'How sure the agent is of what is hidden.',
  nearness: 'How close it believes it is to finishing well.',
  elapsed: 'The share of the step limit used.',
  mustAnswer: 'This is its last turn.',
  tasksLeft: 'The tasks after this one, divided by 4.',
  writingNote: 'It is writing its note.',
});
