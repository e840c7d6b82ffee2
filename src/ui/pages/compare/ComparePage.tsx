import { Box, Group, NumberInput, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { USUAL_TARGET } from '../../../experiments/race';
import { ExperimentProgress } from '../../components/comparison/status';
import classes from '../../components/Layout.module.css';
import { setParam, useParam } from '../../shell/route';
import { Select } from '../../components/controls/Select';
import { DifferenceTable } from './DifferenceTable';
import { MeasureChart } from '../../components/comparison/MeasureChart';
import { measuresFor, TO_TARGET } from '../../../experiments/measures';
import { PlanForm } from './PlanForm';
import { SavedComparisons } from './SavedComparisons';
import { nameOf, useComparison } from './store';

function Outcome(): ReactNode {
  const experiment = useComparison();
  const title = useParam('measure');
  const typed = parseFloat(useParam('target') ?? '');
  const target = Number.isFinite(typed) ? typed : USUAL_TARGET;
  const { results } = experiment;
  const measures = measuresFor(results.flat(), target);
  const measure = measures.find((one) => one.title === title) ?? measures[0];
  const started = results.length > 0;
  return (
    <>
      {started && <h2 className="card-title">{nameOf(experiment)}</h2>}
      <ExperimentProgress experiment={experiment} />
      {started && (
        <Group gap="xs">
          <Select
            aria-label="Measure"
            options={measures.map((one) => one.title)}
            value={measure.title}
            onChange={(value) => setParam('measure', value)}
          />
          {measure.title === TO_TARGET && (
            <NumberInput
              w="5.5rem"
              aria-label="Target reward"
              step={0.05}
              value={target}
              onChange={(value) => typeof value === 'number' && setParam('target', String(value))}
            />
          )}
        </Group>
      )}
      <MeasureChart
        experiment={experiment}
        measure={measure.title === TO_TARGET ? measures[0] : measure}
        height={19}
        empty={
          started
            ? experiment.tuning
              ? 'Each variant is trying its learning rates on other seeds.'
              : 'The first run is starting.'
            : 'Choose what to vary and press Compare. Each variant trains on the same seeds, in the background, and a table says which differences are more than noise.'
        }
      />
      {started && (
        <div className="card">
          <DifferenceTable results={results} measure={measure} />
        </div>
      )}
    </>
  );
}

export default function ComparePage(): ReactNode {
  return (
    <Box className={classes.lab} style={{ '--side': '21rem' }}>
      <VisuallyHidden component="h1">Compare</VisuallyHidden>
      <section className={classes.setup} aria-label="Setup">
        <PlanForm />
      </section>
      <div className={classes.stage}>
        <Outcome />
        <SavedComparisons />
      </div>
    </Box>
  );
}
