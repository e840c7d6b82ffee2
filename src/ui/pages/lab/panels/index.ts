import { lazy, type ComponentType } from 'react';
import { ENVIRONMENTS, SPADER_ENVIRONMENTS, T3_ENVIRONMENTS } from '../../../../envs/registry';
import { FEATURE_POLICY } from '../../../../policies/features/network';
import { LANGUAGE_POLICY } from '../../../../policies/language/model';
import { environmentsOf } from '../../../../training/config/schema';
import type { Run } from '../../../../training/run';
import { HUMAN } from '../../../shell/currentRun/store';

type Test = (run: Run) => boolean;
type View = ComponentType<{ run: Run }>;

/** A tab below the Lab's charts. It is loaded and mounted only while it is open. */
interface Panel {
  title: string;
  appliesTo: Test;
  component: View;
}

function panel(title: string, load: () => Promise<{ default: View }>, ...tests: Test[]): Panel {
  return { title, appliesTo: (run) => tests.every((test) => test(run)), component: lazy(load) };
}

const learns: Test = ({ player }) => player === undefined;
const hasAdapter: Test = ({ adapter }) => adapter !== undefined;
/** With its weights in this page. */
const isTrained: Test = (run) => learns(run) && !hasAdapter(run);
const isRemote: Test = ({ player }) => player !== undefined && player !== HUMAN;
const keepsAllGroups: Test = ({ player, samples }) => player !== undefined && samples.length > 1;
const isSmall: Test = ({ config }) => config.policy.kind === FEATURE_POLICY;
const isLanguage: Test = ({ config }) => config.policy.kind === LANGUAGE_POLICY;
const hasNotes: Test = ({ config }) => ENVIRONMENTS[config.environment].hasNotes === true;
const hasBeliefs: Test = ({ config }) => config.environment in T3_ENVIRONMENTS;
const searches: Test = ({ config }) => environmentsOf(config).includes('search');
const findsEntities: Test = ({ config }) =>
  environmentsOf(config).some((name) => name in SPADER_ENVIRONMENTS);
const hasStories: Test = ({ config }) => environmentsOf(config).includes('puzzles');

/** After the credit map: whether the credit was deserved, how the run did, each paper's own tabs, and the machinery. */
export const PANELS: Panel[] = [
  panel('True credit', () => import('../../../components/truth/TrueCreditPanel'), isTrained),
  panel('True credit', () => import('../llm/TruthPanel'), isRemote),
  panel('Results', () => import('./ResultsPanel'), learns),
  panel('Adapter', () => import('../pretrained/AdapterPanel'), hasAdapter),
  panel('Other tasks', () => import('../transfer/EvaluatePanel'), isTrained, hasNotes),
  panel('Edit the note', () => import('../deploy/DeployPanel'), isTrained, hasNotes),
  panel('Stale batches', () => import('../stability/StabilityPanel'), isTrained, hasNotes, isSmall),
  panel('Search', () => import('./SearchPanel'), findsEntities),
  panel('Questions', () => import('./QuestionsPanel'), searches),
  panel('Belief traps', () => import('../belief/TrapsPanel'), isTrained, hasBeliefs),
  panel('All groups', () => import('../llm/GroupsPanel'), keepsAllGroups),
  panel('Spending', () => import('../llm/SpendingPanel'), isRemote),
  panel('Stories', () => import('../llm/StoriesPanel'), hasStories),
  panel('Training health', () => import('./OptimiserPanel'), learns),
  panel('Policy inputs', () => import('./FeaturesPanel'), isTrained, isSmall),
  panel('Model', () => import('./ModelPanel'), isTrained, isLanguage),
];
