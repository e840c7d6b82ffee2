import { choiceSetting, numberSetting, switchSetting } from '../../../core/settings';
import { defineEstimator } from '../estimator';
import {
  baselineTerm,
  isFromHereOn,
  isOwn,
  returnTerm,
  scaleTerm,
  toComeTerm,
  type Expression,
  type Place,
  type Term,
} from '../explanation';
import {
  discountedReturns,
  gamma,
  groupSets,
  presentRollouts,
  returnsBy,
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
    const toCome = discountedReturns(turns, gamma);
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

  explain(scene, { gamma, gigpoStd, episodeBaseline }) {
    const { chosen, own, peers } = scene;
    const [all, { state }] = [peers.flat(), chosen.played];
    const twins = all.filter(
      (place) =>
        isOwn(place) && place.slot === chosen.slot && state !== undefined && place.played.state === state,
    );
    const fromTwins = all.filter((place) =>
      [chosen, ...twins].some((twin) => twin.rollout === place.rollout && isFromHereOn(place, twin)),
    );
    const voters = episodeBaseline === 'turns' ? all.filter(isOwn) : peers.map((turns) => turns.find(isOwn)!);
    const returnsOf = (places: Place[], term: string): number[] => places.map(({ terms }) => terms[term]);
    const over = (centred: Expression, scale: string): Expression =>
      gigpoStd ? [centred, '/', scale] : centred;
    const spreadOf = 'The spread of those returns: sample std + 1e-6.';
    const inState =
      twins.length > 1
        ? baselineTerm(
            `The mean of that over the ${twins.length} turns that began in this state.`,
            fromTwins,
            returnsOf(twins, 'stepReturn'),
          )
        : baselineTerm('No other turn began in this state, so the step term is 0.', fromTwins);
    const terms: Term[] = [
      returnTerm("The rollout's total reward.", own),
      baselineTerm("The mean of the group's returns.", all, returnsOf(voters, 'return')),
      scaleTerm(spreadOf, all),
      { name: 'stepWeight', symbol: 'ω', title: 'Weight', meaning: 'How much the step term counts.' },
      { ...toComeTerm(scene, gamma), name: 'stepReturn', symbol: 'R′', title: 'To come' },
      { ...inState, name: 'stepBaseline', symbol: 'b′', title: 'In state' },
      { ...scaleTerm(spreadOf, fromTwins), name: 'stepScale', symbol: 's′' },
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
