import { Box, Flex, Stack } from '@mantine/core';
import { Fragment, type ReactNode } from 'react';
import type { Episode } from '../../../../core/rollout';

interface Props {
  episode: Pick<Episode, 'turns' | 'closing'>;
  /** The observation that has had no reply yet. */
  next?: string;
  /** Otherwise it stays scrolled to its newest turn. */
  fromStart?: boolean;
}

/** An episode as a dialogue. */
export function Transcript({ episode, next, fromStart }: Props): ReactNode {
  const last = next ?? episode.closing;
  const bubble = { component: 'p', className: 'verbatim', maw: '92%', px: 10, py: 6, bdrs: 'md' } as const;
  const [seen, said] = [
    { ...bubble, mr: 'auto', bg: 'var(--inset)' },
    { ...bubble, ml: 'auto', bg: 'var(--mantine-primary-color-light)' },
  ];
  // A column that is laid out from its end stays scrolled there.
  const direction = fromStart ? 'column' : 'column-reverse';
  return (
    <Flex className="scrolls" direction={direction} role="log" aria-label="Transcript" tabIndex={0}>
      <Stack gap={6} mb="auto">
        {episode.turns.map(({ observation, action }, index) => (
          <Fragment key={index}>
            <Box {...seen}>{observation}</Box>
            <Box {...said}>{action || '(no reply)'}</Box>
          </Fragment>
        ))}
        {last && <Box {...seen}>{last}</Box>}
      </Stack>
    </Flex>
  );
}
