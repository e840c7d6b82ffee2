import { Alert, Center, Loader } from '@mantine/core';
import { Component, lazy, Suspense, type ComponentType, type ReactNode } from 'react';
import { messageOf } from '../../core/errors';

interface Props {
  children: ReactNode;
  fallback?: ReactNode;
}

const LOADING = (
  <Center p="xl" h="100%">
    <Loader size="sm" role="status" aria-label="Loading" />
  </Center>
);

/** Holds a part that loads on demand. If it fails, the rest of the page, and the run, carry on. */
export class Deferred extends Component<Props, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { children, fallback = LOADING } = this.props;
    if (this.state.failure === undefined) return <Suspense fallback={fallback}>{children}</Suspense>;
    return (
      <Alert color="red" title="This part could not be shown">
        {this.state.failure} Reload the page to try again; saved runs are kept.
      </Alert>
    );
  }
}

/** A component that loads on demand, within its own `Deferred`. */
export function deferred<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  fallback?: ReactNode,
): (props: Props) => ReactNode {
  const Part = lazy(load);
  return (props) => (
    <Deferred fallback={fallback}>
      <Part {...props} />
    </Deferred>
  );
}
