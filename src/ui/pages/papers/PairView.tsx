import { Anchor, Box, Group, SimpleGrid, Text } from '@mantine/core';
import { memo, useEffect, useDeferredValue, useMemo, type ReactNode } from 'react';
import { mean } from '../../../core/math';
import { DIALS, type PaperName } from '../../../experiments/results/dials';
import { gainAt } from '../../../experiments/results/gains';
import { SEEDS } from '../../../experiments/results/results';
import results from '../../../experiments/results/results.data.json';
import { describeDifference } from '../../../experiments/verdict';
import { configure } from '../../../training/config/edit';
import { writeLink } from '../../../training/config/link';
import { Empty } from '../../components/blocks';
import { isComplete, NOTHING_COMPARED, type Compared } from '../../components/comparison/experiment';
import { preloadCharts } from '../../components/charts/Chart';
import { MeasureChart } from '../../components/comparison/MeasureChart';
import { useRecording } from '../../components/comparison/recordings';
import { LiveLabel, RecordedLabel, RecordingFault } from '../../components/comparison/status';
import { Select } from '../../components/controls/Select';
import { deferred } from '../../components/Deferred';
import { fixed } from '../../components/format';
import { PAIRS } from './pairs';
import classes from './Papers.module.css';
import { usePair } from './usePair';

// Memoised and given deferred runs, these are drawn in slices, apart from the task that saves the runs.
const Reader = memo(deferred(() => import('../../components/tokens/Reader')));
const Curves = memo(MeasureChart);

export interface PairProps {
  paper: PaperName;
  level: number;
}

/** How the runs on screen ended, and what the results file says against every control. */
function Scores({ paper, level, runs }: PairProps & { runs: Compared }): ReactNode {
  const dial = DIALS[paper];
  const { measure, inWords } = PAIRS[paper];
  const [own, other] = runs.results.map((seeds) => mean(seeds.map((run) => measure.score(run) ?? NaN)));
  const gains = dial.controls.map((control) => {
    const gain = gainAt(results, dial, dial.levels[level], control);
    return describeDifference(gain, `“${control}”`, (size) => fixed(size));
  });
  return (
    <Text size="sm" role="status" aria-label="Scores" style={{ gridArea: 'scores' }}>
      {isComplete(runs.results) && (
        <b>
          On unseen tasks after training, {dial.method} scored {fixed(own)} and {inWords} {fixed(other)}.{' '}
        </b>
      )}
      {`Measured on ${SEEDS.length} seeds, ${dial.method} is ${new Intl.ListFormat('en').format(gains)}. `}
      <Anchor inherit underline="always" href={`#/claims/${paper}`}>
        When does it help?
      </Anchor>
    </Text>
  );
}

/** One paper at one level of its dial: the visitor's own runs, or until there are any, a recording. */
export function PairView({ paper, level }: PairProps): ReactNode {
  useEffect(preloadCharts, []);
  const { title, method, levels } = DIALS[paper];
  const { task, lookFor, measure } = PAIRS[paper];
  const isStrongest = level === levels.length - 1;
  const { base, variants, live, loaded } = usePair(paper, level);
  // These are the lecture's recordings.
  const recording = useRecording(base, variants, isStrongest ? 3 : 1);
  const isLive = live.results.length > 0;
  const recorded = loaded && !isLive ? recording.runs : undefined;
  // Each is deferred by itself, so that the recording never stands under the label "Live".
  const [own, given] = [useDeferredValue(live), useDeferredValue(recorded ?? NOTHING_COMPARED)];
  const runs = isLive ? own : given;
  const charted = useMemo(() => ({ ...measure, range: [0, 1] as [number, number] }), [measure]);
  const samples = runs.results[0]?.[0].samples ?? [];
  const awaited = !loaded || (recording.exists && !recording.error) ? 'Opening…' : 'Press Train above.';
  const empty = !isLive ? awaited : live.running ? 'Training is starting.' : 'Press Continue.';
  const inLab = writeLink({ config: configure(base, variants[0].changes), hidden: [] });
  return (
    <>
      <Text size="sm" style={{ gridArea: 'task' }}>
        <b>The task.</b> {task}{' '}
        {isStrongest
          ? 'Its weakness was put there on purpose.'
          : `This one was given ${level === 0 ? 'none' : 'less'} of the weakness.`}
      </Text>
      <Text size="sm" style={{ gridArea: 'look' }}>
        <b>What to look for.</b> Both methods get the same tokens.{' '}
        {isStrongest ? lookFor : `See whether ${method} is still ahead.`}
      </Text>
      <Box mih={30} style={{ gridArea: 'source', alignSelf: 'center' }}>
        {isLive && <LiveLabel experiment={live} />}
        {recorded && <RecordedLabel runs={recorded} />}
        {!isLive && recording.error && <RecordingFault error={recording.error} canTrain />}
      </Box>
      <Curves
        key={String(isLive)}
        className={classes.chart}
        experiment={runs}
        measure={charted}
        title={`${measure.title} during training`}
        axis="tokens"
        smooths
        height={12}
        empty={empty}
      />
      <SimpleGrid mih="calc(var(--reader-height) + 6rem)" style={{ gridArea: 'model' }}>
        {samples.length > 0 ? (
          <Reader
            key={String(isLive)}
            title={`The model that ${method} trains`}
            samples={samples}
            follows={isLive}
          />
        ) : (
          <Empty className="card">What the model reads and writes appears here.</Empty>
        )}
      </SimpleGrid>
      <Group gap="xs" style={{ gridArea: 'level' }}>
        <Text component="label" htmlFor="level" size="sm">
          {title}:
        </Text>
        <Select
          id="level"
          options={levels.map(({ label }, index): [number, string] => [index, label])}
          value={level}
          onChange={(index) => (location.hash = `/papers/${paper}/${index + 1}`)}
        />
        <Anchor size="sm" underline="always" href={`#/lab?${inLab}`}>
          Open in the Lab
        </Anchor>
      </Group>
      <Scores paper={paper} level={level} runs={runs} />
    </>
  );
}
