import { ActionIcon, Menu, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { lazy, useContext, type ReactNode } from 'react';
import { create } from 'zustand';
import { WithTerms } from '../glossary/Glossed';
import { Deferred } from '../Deferred';
import { Empty } from '../Empty';
import classes from './Chart.module.css';
import { anyPoints, FigureSource, FORMATS, type ChartFormat, type ChartProps } from './series';

const Plot = lazy(() => import('./Plot'));

const usePreloaded = create(() => false);

/** Every chart of the lab: a card with a title, a legend and exports. */
export function Chart(props: ChartProps): ReactNode {
  const { title, series, caption, hasCaptionBeside, controls, xPicker } = props;
  const { empty = 'Nothing to show yet.', height = 13, className = '' } = props;
  const source = useContext(FigureSource);
  const hasPoints = anyPoints(series);
  const showsFrame = usePreloaded() && props.xDomain !== undefined;
  const save = async (format: ChartFormat): Promise<void> => {
    const words = [typeof caption === 'string' && caption.replace(/\.?$/, '.'), source()];
    const { exportChart } = await import('./exportChart');
    await exportChart(format, { ...props, xPicker: undefined }, words.filter(Boolean).join(' '));
  };
  const shownCaption = typeof caption === 'string' ? <WithTerms text={caption} /> : caption;

  return (
    <figure className={`card ${classes.chart} ${className}`} aria-label={title}>
      <div className={classes.heading}>
        <h2 className="card-title" style={{ flex: 1 }}>
          <WithTerms text={title} />
        </h2>
        {caption && hasCaptionBeside && (
          <Text size="xs" c="dimmed" ta="right" maw="55%">
            {shownCaption}
          </Text>
        )}
        {controls}
        <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
          <Menu.Target>
            <ActionIcon
              variant="subtle"
              color="gray"
              size="sm"
              aria-label={`Export ${title}`}
              display={hasPoints ? undefined : 'none'}
            >
              <IconDownload size={15} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {FORMATS.map((format) => (
              <Menu.Item key={format} onClick={() => void save(format)}>
                {format.toUpperCase()}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </div>
      <ul className={classes.legend}>
        {hasPoints &&
          (series.length > 1 || series[0].kind === 'bar') &&
          series.map(({ name, colour, kind, dashed }) => (
            <li key={name}>
              <span
                className={classes.key}
                style={{ color: colour }}
                data-kind={kind}
                data-dashed={dashed || undefined}
              />
              {name}
            </li>
          ))}
      </ul>
      <div className={classes.plot} style={{ minHeight: `${height}rem` }}>
        {(hasPoints || showsFrame) && (
          <div aria-hidden={!hasPoints} inert={!hasPoints}>
            <Deferred>
              <Plot {...props} />
            </Deferred>
          </div>
        )}
        {!hasPoints && (
          <div className={showsFrame ? classes.overFrame : undefined}>
            <Empty>{empty}</Empty>
          </div>
        )}
        {(hasPoints || showsFrame) && xPicker}
      </div>
      {caption && !hasCaptionBeside && (
        <Text component="figcaption" size="xs" c="dimmed" py={2}>
          {shownCaption}
        </Text>
      )}
    </figure>
  );
}

/** Fetches the plotting library and lets empty charts draw their axes, so that its slow first run is over before training. */
export function preloadCharts(): void {
  import('./Plot').then(
    () => usePreloaded.setState(true, true),
    () => undefined,
  );
}
