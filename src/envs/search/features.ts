import { defineFeatures } from '../../core/features';

/** In "Which rivers are in Asia?" the topic is "rivers", in lower case, and the scope is "Asia", capitalised. */
export const QUERY_FEATURES = defineFeatures('query', {
  answer: 'Stop searching and answer.',
  answerElapsed: 'For answering: the share of the turns used.',
  answerDry: 'For answering: searches in a row that brought no new passage on the topic.',
  answerHolding: 'For answering: how many passages read so far match the whole question.',
  plain: 'A query without a clue.',
  noTopic: "The query leaves out the question's topic.",
  noScope: "The query leaves out the question's scope.",
  lastYield: 'New passages that matched the whole question, the last time a query had this form.',
  name: 'The clue is capitalised.',
  title: "The clue was in a passage's title.",
  place: 'The clue titles a passage that matches the scope but not the topic.',
  closing: "The clue was in a passage's last sentence.",
  seen: 'How many passages held the clue.',
  once: 'Only one passage held the clue.',
  withTopic: 'The share of passages with the clue that match the topic.',
  withScope: 'The share of passages with the clue that match the scope.',
  searched: 'The clue was searched before, in another form.',
});

export const ANSWER_FEATURES = defineFeatures('answer', {
  keep: 'Put the name in the answer. Leaving it out has no features.',
  topic: "The share of the question's topic words in the name's passage.",
  scope: "The share of the question's scope words in the name's passage.",
  both: 'The passage holds every word of the question.',
  topicRepeated: 'The passage holds the topic more than once.',
  topicOpens: 'The passage opens with the topic.',
  scopeOpens: 'The passage opens with the scope.',
  scopeCloses: "The scope is in the passage's last sentence.",
  linked: 'How strongly a name in the passage goes with the scope in other passages.',
  inside: 'The passage mentions the title of another that matches the scope.',
  neighbours: 'The share of passages retrieved with it that match the topic.',
  mention: 'The name is mentioned in a passage, not its title.',
  asked: 'The share of the words of the name that are in the question.',
});
