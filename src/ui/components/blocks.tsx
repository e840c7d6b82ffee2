/** The plain blocks that every page is made of. */
import {
  Alert,
  Box,
  Center,
  Flex,
  Stack,
  Text,
  type AlertProps,
  type BoxProps,
  type FlexProps,
  type StackProps,
  type TextProps,
} from '@mantine/core';
import type { ComponentProps, ReactNode } from 'react';

type WithElement<Props, Tag extends 'p' | 'div'> = Props & Omit<ComponentProps<Tag>, keyof Props>;

/** `label` names the region for a screen reader. */
export function Card({
  title,
  label,
  children,
  ...props
}: WithElement<StackProps & { title?: ReactNode; label?: string }, 'div'>): ReactNode {
  return (
    <Stack component="section" className="card" gap="xs" aria-label={label} {...props}>
      {title && <h2 className="card-title">{title}</h2>}
      {children}
    </Stack>
  );
}

export function Hint(props: WithElement<TextProps, 'p'>): ReactNode {
  return <Text size="xs" c="dimmed" {...props} />;
}

/** A fault, or in yellow a warning. With nothing to say, it is left out. */
export function Callout(props: AlertProps): ReactNode {
  return props.children ? <Alert color="red" py="xs" {...props} /> : null;
}

/** Says what to do to fill a view. With the class `card`, it stands in for one. */
export function Empty({ children, ...props }: BoxProps & { children: ReactNode }): ReactNode {
  return (
    <Center p="lg" h="100%" {...props}>
      <Hint size="sm" ta="center" maw="28rem">
        {children}
      </Hint>
    </Center>
  );
}

/** A tick or a cross. */
export function Tick({ isGood, children, ...props }: ComponentProps<'b'> & { isGood?: boolean }): ReactNode {
  return (
    <b style={{ color: isGood ? 'var(--good)' : 'var(--bad)' }} {...props}>
      {isGood ? '✓' : '✗'}
      {children}
    </b>
  );
}

/** A name, after the colour that it has in a chart. */
export function Swatch({ colour, children }: { colour: string; children: ReactNode }): ReactNode {
  return (
    <Flex component="span" display="inline-flex" gap={8} align="baseline">
      <Box component="span" w={10} h={10} bdrs={2} bg={colour} flex="none" />
      {children}
    </Flex>
  );
}

/** Named values, each under its name. They stand in a column unless the props say otherwise. */
export function Facts({
  facts,
  ...props
}: Omit<FlexProps, keyof ComponentProps<'div'>> & { facts: Record<string, string> }): ReactNode {
  return (
    <Flex component="dl" direction="column" gap="xs" fz="sm" {...props}>
      {Object.entries(facts).map(([name, fact]) => (
        <div key={name}>
          <Box component="dt" fz="xs" c="dimmed">
            {name}
          </Box>
          <dd className="numeric wraps">{fact}</dd>
        </div>
      ))}
    </Flex>
  );
}
