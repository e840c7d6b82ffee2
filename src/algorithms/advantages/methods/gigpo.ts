import { choiceSetting, numberSetting, switchSetting } from '../../../core/settings';
import { defineEstimator } from '../estimator';
import { isFromHereOn, isOwn, returnTerm, type Expression, type Place, type Term } from '../explanation';
import {
  gamma,
  groupSets,
  presentRollouts,
  returnsBy,
  rewardToCome,
  standardisedWithin,
  totalReward,
} from '../returns';
import { spread, type Column, type TurnTable } from '../table';

/** Numbers the distinct states of all groups. */
function stateSets({ state, shape: [groups] }: TurnTable): Column {
  const cells = state.length / groups;
  return state.map((number, cell) => number && number + cell - (cell % cells));
}

export const gigpo = defineEstimator({
  name: 'gigpo',
  title: 'GiGPO',
  summary: "GRPO's advantage, plus a turn's return against the group's other turns in the same state.",
  source: 'arXiv 2505.10978',
  options: {
    gamma,
    stepWeight: numberSetting({
      title: 'GiGPO step weight ω',
      help: 'How much the step term counts. 0 gives GRPO.',
      min: 0,
      max: 100,
      initial: 1,
    }),
    gigpoStd: switchSetting({
      title: 'GiGPO std scaling',
      help: 'Divide both terms by their spread.',
      initial: true,
    }),
    episodeBaseline: choiceSetting({
      title: 'GiGPO episode baseline',
      help: 'The paper gives each rollout one vote. Its code gives each turn one, so a long rollout counts more.',
      choices: { rollouts: 'One vote a rollout', turns: 'One vote a turn' },
      initial: 'rollouts',
    }),
  },
  usual: { gamma: 0.95 },
  needs: ['states'],
  comparesRollouts: true,

  /** A = (R − mean(R)) / std(R) + ω · (R_t − mean(R_s)) / std(R_s), over the turns s that began in this one's state. */
  compute(turns, { gamma, stepWeight, gigpoStd, episodeBaseline }) {
    const voters = episodeBaseline === 'turns' ? turns.mask : presentRollouts(turns);
    const totals = returnsBy(turns, totalReward);
    const [values, sizes] = [totals.values, totals.sizes].map((column) => spread(column, voters.length));
    const episode = standardisedWithin(groupSets(turns, voters), { values, sizes });
    const toCome = returnsBy(turns, (rewards, { mask }) => rewardToCome(rewards, mask, gamma));
    const step = standardisedWithin(stateSets(turns), toCome);
    const [ofEpisode, ofStep] = [episode, step].map(({ deviation, scale }) =>
      turns.upload(deviation).div(gigpoStd ? turns.upload(scale) : 1),
    );
    return {
      advantage: ofEpisode.add(ofStep.mul(stepWeight)),
      terms: {
        return: totals.values,
        baseline: episode.baseline,
        stepReturn: toCome.values,
        stepBaseline: step.baseline,
        stepWeight: Float64Array.of(stepWeight),
        ...(gigpoStd && { scale: episode.scale, stepScale: step.scale }),
      },
    };
  },

  explain({ chosen, own, peers }, { gamma, gigpoStd, episodeBaseline }) {
    const keyOf = ({ played }: Place): string | undefined => played.state;
    const twins = peers
      .flat()
      .filter(
        (place) =>
          isOwn(place) &&
          place.slot === chosen.slot &&
          keyOf(place) !== undefined &&
          keyOf(place) === keyOf(chosen),
      );
    const fromTwins = peers
      .flat()
      .filter((place) =>
        [chosen, ...twins].some((twin) => twin.rollout === place.rollout && isFromHereOn(place, twin)),
      );
    const voters =
      episodeBaseline === 'turns' ? peers.flat().filter(isOwn) : peers.map((turns) => turns.find(isOwn)!);
    const returnsOf = (places: Place[], term: string): Term['working'] => ({
      label: 'Returns',
      values: places.map(({ terms }) => terms[term]),
    });
    const over = (centred: Expression, scale: string): Expression =>
      gigpoStd ? [centred, '/', scale] : centred;
    const spreadOf = { meaning: 'The spread of those returns: sample std + 1e-6.' };
    const terms: Term[] = [
      returnTerm("The rollout's total reward.", own),
      {
        name: 'baseline',
        symbol: 'b',
        title: 'Baseline',
        meaning: "The mean of the group's returns.",
        working: returnsOf(voters, 'return'),
        sources: peers.flat(),
      },
      { name: 'scale', symbol: 's', title: 'Scale', ...spreadOf, sources: peers.flat() },
      {
        name: 'stepWeight',
        symbol: 'ω',
        title: 'Weight',
        meaning: 'How much the step term counts.',
        sources: [],
      },
      {
        ...returnTerm(
          'The discounted reward from this turn on.',
          own.filter((source) => isFromHereOn(source, chosen)),
          `with γ = ${gamma}`,
        ),
        name: 'stepReturn',
        symbol: 'R′',
        title: 'To come',
      },
      {
        name: 'stepBaseline',
        symbol: 'b′',
        title: 'In state',
        meaning:
          twins.length > 1
            ? `The mean of that over the ${twins.length} turns that began in this state.`
            : 'No other turn began in this state, so the step term is 0.',
        working: twins.length > 1 ? returnsOf(twins, 'stepReturn') : undefined,
        sources: fromTwins,
      },
      { name: 'stepScale', symbol: 's′', title: 'Scale', ...spreadOf, sources: fromTwins },
    ];
    return {
      tex: String.raw`A_{it} = A^E(R_i) + \omega \, A^S(R_{it} \mid s_{it})`,
      expression: [
        over(['return', '−', 'baseline'], 'scale'),
        '+',
        ['stepWeight', '×', over(['stepReturn', '−', 'stepBaseline'], 'stepScale')],
      ],
      terms: terms.filter(({ name }) => name in chosen.terms),
    };
  },
});
