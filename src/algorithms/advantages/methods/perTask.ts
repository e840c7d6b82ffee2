import { defineEstimator } from '../estimator';
import { explainComparison, sameEpisode } from '../explanation';
import { centred, episodeTotals, presentEpisodes, returnsBy } from '../returns';

export const perTask = defineEstimator({
  name: 'per-task',
  title: 'Per task',
  summary: 'Each episode earns its own reward only.',
  source: 'A control for CoD',
  comparesRollouts: true,

  /** R = the episode's own reward. A note earns nothing from the tasks it helps. */
  compute: (turns) => centred(turns, returnsBy(turns, episodeTotals), presentEpisodes(turns)),

  explain: (scene) =>
    explainComparison(scene, {
      ...sameEpisode(scene.chosen),
      tex: String.raw`A_{ij} = r_{ij} - \operatorname{mean}_k(r_{kj})`,
      returns: "This episode's own reward.",
      feeds: ({ slot }) => slot === scene.chosen.slot,
    }),
});
