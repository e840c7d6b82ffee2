import type { BaseName } from '../../../src/policies/language/bases';
import type { Architecture } from '../../../src/policies/language/model';
import type { Changes } from '../../../src/training/config/edit';
import type { Manner, Subject } from '../demonstrations';

/** A preset with changes, and its teacher. */
export type Topic = [string, Changes, Subject['createTeacher']];

export interface Phase {
  /** They take turns. */
  topics: Topic[];
  steps: number;
  /** It falls in a straight line from the first to the second. */
  learningRate: [number, number];
  manner: Manner;
}

/** Pre-training that several bases share. It is not shipped. */
export interface Trunk {
  /** It seeds the trunk's weights and data. */
  name: string;
  recipe: Recipe;
}

export interface Recipe {
  /** Random weights of this size, with the words of the last phase; or a trunk; or a shipped base. */
  from: Omit<Architecture, 'words'> | Trunk | BaseName;
  phases: Phase[];
  /** 64 unless it is given. */
  contextsPerStep?: number;
}
