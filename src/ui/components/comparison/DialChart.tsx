import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { DIALS, type Dial, type PaperName } from '../../../experiments/results/dials';
import { gainAt, tunedSettings } from '../../../experiments/results/gains';
import { SEEDS } from '../../../experiments/results/results';
import results from '../../../experiments/results/results.data.json';
import { presetConfig } from '../../../training/presets';
import { isEmbedded, useRoute } from '../../shell/route';
import { Hint } from '../blocks';
import { Chart } from '../charts/Chart';
import { FigureSource, type Series } from '../charts/series';
import { SERIES } from '../colours';

const GAINS: Record<PaperName, string> = {
  t3: 'Gain in reward',
  spader: 'Gain in F1',
  cod: 'Gain in success on task 4',
};

/** For the caption of an exported figure. */
function describeDial({ preset, text, method, controls, levels }: Dial): string {
  const bases = levels.map(({ changes }) => changes['policy.base']).join(', ');
  const tuned = [method, ...controls].flatMap((arm) => {
    const chosen = levels.map((level) => tunedSettings(results, level, arm));
    const paths = Object.keys(chosen.at(-1)!);
    const values = paths.map((path) => {
      const all = chosen.map((own) => own[path]);
      return `${path}=${new Set(all).size > 1 ? all.join(', ') : all[0]}`;
    });
    return paths.length > 0 ? `“${arm}” has ${values.join(' and ')}.` : [];
  });
  const tokens = presetConfig(preset).maxTokens.toLocaleString('en');
  return `${text} Seeds: ${SEEDS.join(', ')}. Preset ${preset}, with ${tokens} tokens a run. From left to right, the bases are ${bases}. ${tuned.join(' ')}`;
}

/** A method's gain over each of its controls, from no weakness to a strong one, with a link to train each level. */
export default function DialChart({ paper }: { paper: PaperName }): ReactNode {
  const dial = DIALS[paper];
  const { title, method, controls, levels } = dial;
  const embedded = useRoute(isEmbedded);
  // The first colour is the method's, as in the training charts.
  const series = controls.map((control, index): Series => ({
    name: `${method} minus “${control}”`,
    colour: SERIES[index + 1],
    points: levels.map((level, x) => {
      const { mean, margin } = gainAt(results, dial, level, control);
      return { x, y: mean, low: mean - margin!, high: mean + margin! };
    }),
  }));
  return (
    <FigureSource value={() => describeDial(dial)}>
      <Chart
        title={`When does ${method} help?`}
        series={series}
        xLabel={title}
        xNames={levels.map(({ label }) => label)}
        yLabel={GAINS[paper]}
        yDomain={[0, 0.1]}
        height={15}
        caption={`Above 0, ${method} wins. A point is the mean difference over ${SEEDS.length} seeds, in the evaluation after training, and its bar is the 95% t interval. Trained arms have the same tokens, and each its own best settings.`}
      />
      <Group gap={6} role="group" aria-label="Levels of the weakness">
        <Hint>Open a level and train it:</Hint>
        {levels.map(({ label }, index) => (
          <Button
            key={label}
            component="a"
            href={`#/papers/${paper}/${index + 1}`}
            target={embedded ? '_blank' : undefined}
            size="compact-xs"
            variant="default"
          >
            {label}
          </Button>
        ))}
      </Group>
    </FigureSource>
  );
}
