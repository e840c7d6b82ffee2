import { Box, Stack, Tabs, Text, VisuallyHidden } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { OWN } from '../../../algorithms/advantages/methods/own';
import { fixed } from '../../../core/format';
import { ENVIRONMENTS } from '../../../envs/registry';
import type { Scorecard } from '../../../experiments/truth/scorecard';
import { describeDifference } from '../../../experiments/verdict';
import type { Config } from '../../../training/config/schema';
import { Empty, Hint } from '../../components/blocks';
import { currentRoute, useRoute } from '../../shell/route';
import { ScorecardView, type Scoring } from '../../components/truth/ScorecardView';
import { TruthMaps } from '../../components/truth/TruthMaps';
import classes from '../../components/Layout.module.css';
import { useIsAllowed } from '../../components/own/store';
import { nameIn } from '../../components/own/templates';
import { BenchForm } from './BenchForm';
import { Leaderboard } from './Leaderboard';
import { benchAddress, LEADERBOARD, readBenchAddress, useBench } from './store';
import { useGroup, type BenchGroup } from './useGroup';

/** Browsers limit how often the address may be rewritten. */
const ADDRESS_DELAY = 300;

/** The visitor's score in one line, since the scorecard itself is out of sight while they type. */
function Standing({ card }: { card?: Scorecard }): ReactNode {
  const gap = card?.againstGrpo[OWN];
  const [own, oracle] = [OWN, 'true-credit'].map(
    (name) => card?.rows.find(({ estimator }) => estimator === name)?.batchCosine?.value,
  );
  return (
    <Text size="sm" role="status" aria-label="Your score" className="numeric">
      {own === undefined || !gap || oracle === undefined ? (
        'Your score appears here once the scorecard below has it.'
      ) : (
        <>
          Your gradient's cosine to the true one is <b>{fixed(own)}</b>, which is{' '}
          {describeDifference(gap, "GRPO's", fixed)}. The oracle's is {fixed(oracle)}.
        </>
      )}
    </Text>
  );
}

interface Props extends BenchGroup {
  config: Config;
  scoring: Scoring;
  onScoring(scoring: Scoring): void;
}

function Measurements({ config, sample, credit, error, scoring, onScoring }: Props): ReactNode {
  const subject = useMemo(
    () =>
      sample && {
        setup: { config },
        objective: 'task' as const,
        origin: sample.origin,
        rollouts: sample.group.rollouts,
      },
    [config, sample],
  );
  if (!sample || !subject) return <Empty>{error ?? 'The probe is being played.'}</Empty>;
  return (
    <Stack gap="sm">
      {credit && !error && !scoring.error && <Standing card={scoring.card} />}
      <Hint size="sm">
        {ENVIRONMENTS[config.environment].summary} This is one group of the untrained policy
        {sample.origin.networks.critic && ', and its critic is untrained too'}.
      </Hint>
      {credit ? (
        <TruthMaps
          key={JSON.stringify(config[config.environment]) + config.environment}
          subject={subject}
          group={sample.group}
          credit={credit}
          title={error ? 'Yours, as it last ran' : `Yours: ${nameIn(config.credit.code)}`}
        />
      ) : (
        <Empty>Once your estimator runs, its credit appears here beside the truth.</Empty>
      )}
      <ScorecardView subject={subject} startsItself onScoring={onScoring} />
    </Stack>
  );
}

function Bench(): ReactNode {
  const { config } = useBench();
  const tab = useRoute(({ item }) => (item === LEADERBOARD ? item : 'yours'));
  const group = useGroup(config, useIsAllowed(config.credit.code));
  const [scoring, setScoring] = useState<Scoring>({});
  useWindowEvent('popstate', readBenchAddress);
  useEffect(() => {
    const write = (): void =>
      void (
        currentRoute().page === 'bench' &&
        history.replaceState(null, '', benchAddress(config, currentRoute().item))
      );
    const timer = setTimeout(write, ADDRESS_DELAY);
    return () => clearTimeout(timer);
  }, [config]);
  return (
    <Box className={classes.lab} style={{ '--side': '34rem' }}>
      <VisuallyHidden component="h1">Bench</VisuallyHidden>
      <section className={classes.setup} aria-label="Setup">
        <BenchForm
          pending={group.pending || scoring.pending}
          isScored={scoring.card !== undefined}
          error={group.error ?? scoring.error}
        />
      </section>
      <div className={classes.stage}>
        <VisuallyHidden component="h2">Measurements</VisuallyHidden>
        <Tabs
          value={tab}
          onChange={(value) => (location.hash = benchAddress(config, value!))}
          className="card"
          pt={2}
          keepMounted={false}
        >
          <Tabs.List mb="sm">
            <Tabs.Tab value="yours">Yours against the truth</Tabs.Tab>
            <Tabs.Tab value={LEADERBOARD}>Leaderboard</Tabs.Tab>
          </Tabs.List>
          <Tabs.Panel value="yours">
            <Measurements config={config} {...group} scoring={scoring} onScoring={setScoring} />
          </Tabs.Panel>
          <Tabs.Panel value={LEADERBOARD}>
            <Leaderboard />
          </Tabs.Panel>
        </Tabs>
      </div>
    </Box>
  );
}

/** Write an estimator, and hold it against the true credit of a probe. */
export default function BenchPage(): ReactNode {
  const [hasRead, setHasRead] = useState(false);
  useEffect(() => {
    readBenchAddress();
    setHasRead(true);
  }, []);
  return hasRead && <Bench />;
}
