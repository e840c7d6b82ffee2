/** The lab's lesson files, by the name in their address. They are read just as a teacher's own are. */
import advantage from './advantage.yaml?raw';
import beliefTraps from './belief-traps.yaml?raw';
import critic from './critic.yaml?raw';
import drift from './drift.yaml?raw';
import longTail from './long-tail.yaml?raw';
import notes from './notes.yaml?raw';
import oneReward from './one-reward.yaml?raw';
import rewardHack from './reward-hack.yaml?raw';
import threePapers from './three-papers.yaml?raw';
import tokens from './tokens.yaml?raw';
import trueCredit from './true-credit.yaml?raw';

/** Its runs are recorded. */
export const LECTURE = { 'three-papers': threePapers };

/** One class, in order. */
export const COURSE = { advantage, 'one-reward': oneReward, tokens, critic, 'reward-hack': rewardHack };

export const FURTHER = {
  notes,
  drift,
  'long-tail': longTail,
  'belief-traps': beliefTraps,
  'true-credit': trueCredit,
};
