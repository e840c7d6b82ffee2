import { ActionIcon, Flex, Menu, Stack, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useContext, type ReactNode } from 'react';
import { create } from 'zustand';
import { Empty, Hint } from '../blocks';
import { SERIES } from '../colours';
import { deferred } from '../Deferred';
import { WithTerms } from '../glossary/Glossed';
import classes from './Chart.module.css';
import { anyPoints, FigureSource, FORMATS, type ChartFormat, type ChartProps } from './series';

const Plot = deferred(() => import('./Plot'));

const usePreloaded = create(() => false);

/** Every chart of the lab: a card with a title, a legend and exports. */
export function Chart(given: ChartProps): ReactNode {
  const props = { ...given, series: given.series.map((one, index) => ({ colour: SERIES[index], ...one })) };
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
    <Stack
      component="figure"
      className={`card ${className}`}
      flex={props.flex}
      gap={0}
      pb={6}
      aria-label={title}
    >
      <Flex align="center" gap={8} mih={22}>
        <h2 className="card-title" style={{ flex: 1 }}>
          <WithTerms text={title} />
        </h2>
        {caption && hasCaptionBeside && (
          <Hint ta="right" maw="55%">
            {shownCaption}
          </Hint>
        )}
        {controls}
        <Menu>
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
      </Flex>
      <Flex component="ul" wrap="wrap" gap="0 0.75rem" mih={20} c="dimmed" fz="xs">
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
      </Flex>
      <div className={classes.plot} style={{ minHeight: `${height}rem` }}>
        {(hasPoints || showsFrame) && (
          <div aria-hidden={!hasPoints} inert={!hasPoints}>
            <Plot {...props} />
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
    </Stack>
  );
}

/** Fetches the plotting library and lets empty charts draw their axes, so that its slow first run is over before training. */
export function preloadCharts(): void {
  import('./Plot').then(
    () => usePreloaded.setState(true, true),
    () => undefined,
  );
}
