/** The features and settings that T3's tasks have in common. */
import { defineFeatures } from '../features';
import { numberSetting } from '../../core/settings';

export const QUESTION_FEATURES = defineFeatures('question', {
  asks: 'It is a question.',
  divides: "How evenly its replies divide the agent's own belief.",
  repeats: 'It was asked before, or how close it comes to one that was.',
  plausible: 'For a guess: its belief, relative to the likeliest one.',
  onTopic: "For a worded question: how many of the puzzle's words it uses.",
  stops: 'It stops asking, to answer now.',
  confidence: 'For stopping: how sure the agent is.',
  elapsed: 'For stopping: the share of the turns used.',
});

export const ANSWER_FEATURES = defineFeatures('answer', {
  belief: "The agent's own probability that it is right.",
  lead: 'How it stands against the answer that the agent rates highest, which has 1.',
});

export const slipSetting = (): ReturnType<typeof numberSetting> =>
  numberSetting({
    title: 'Slip rate',
    help: 'How often the small policy misreads a reply. Slips are what lead it into belief traps.',
    max: 1,
    initial: 0.05,
  });
