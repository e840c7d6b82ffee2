import { defineEstimator } from '../estimator';
import { explainComparison, sameEpisode, type Place } from '../explanation';
import { centred, episodeTotals, presentEpisodes, returnsBy, type ReturnsOf } from '../returns';

/**
 * Solve j:   R = Σ_{l≥j} r^x_l / (S − j)
 * Update j:  R = (r^z_j + Σ_{l≥j} r^x_l) / (S − j + 1)
 */
const meanToCome: ReturnsOf = (rewards, row) => {
  const [reward, played, notes] = [rewards, row.mask, row.isUpdate].map((cells) => episodeTotals(cells, row));
  const returns = new Array<number>(row.episodes);
  let [total, tasks] = [0, 0];
  for (let episode = row.episodes - 1; episode >= 0; episode--) {
    returns[episode] = (reward[episode] + total) / (1 + tasks);
    if (played[episode] > notes[episode]) [total, tasks] = [total + reward[episode], tasks + 1];
  }
  return returns;
};

export const cod = defineEstimator({
  name: 'cod',
  title: 'CoD',
  summary: 'Each episode earns the mean reward of the tasks still to come.',
  source: 'arXiv 2606.20002',
  comparesRollouts: true,

  /** The baseline is the group's mean for the same episode. There is no scaling. */
  compute: (turns) => centred(turns, returnsBy(turns, meanToCome), presentEpisodes(turns)),

  explain(scene) {
    const { chosen, own } = scene;
    const feeds = ({ slot, episode }: Place): boolean =>
      slot === chosen.slot || (slot > chosen.slot && episode.kind === 'solve');
    const episodes = new Set(own.filter(feeds).map(({ slot }) => slot)).size;
    return explainComparison(scene, {
      ...sameEpisode(chosen),
      tex: String.raw`A_{ij} = R_{ij} - \operatorname{mean}_k(R_{kj}), \quad R_{ij} = \operatorname{mean}_{l \ge j}(r_{il})`,
      returns: 'The mean reward of this episode and the tasks after it.',
      remark: `over ${episodes} ${episodes === 1 ? 'episode' : 'episodes'}`,
      feeds,
    });
  },
});
