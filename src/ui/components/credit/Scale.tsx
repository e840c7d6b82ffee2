import { Box } from '@mantine/core';
import type { ReactNode } from 'react';

interface Props {
  /** From one end to the other. */
  colours: string[];
  ends: string[];
}

/** A colour scale, between the values of its ends. */
export function Scale({ colours, ends: [low, high] }: Props): ReactNode {
  const gradient = `linear-gradient(to right in oklab, ${colours.join()})`;
  return (
    <span className="numeric" style={{ whiteSpace: 'nowrap' }}>
      {low}
      <Box component="span" display="inline-block" w={80} h={8} mx={6} bdrs="lg" bg={gradient} />
      {high}
    </span>
  );
}
