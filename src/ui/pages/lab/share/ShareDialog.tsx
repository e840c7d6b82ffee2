import { Checkbox, Modal, SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { HIDEABLE, writeLink, type Control } from '../../../../training/config/link';
import { Callout, Hint } from '../../../components/blocks';
import { keptStore } from '../../../components/storage';
import { useLab } from '../../../shell/currentRun/store';
import { Copyable } from '../../../components/controls/Copyable';

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;

/** What was ticked last, and what the page's own link hid then. Another link starts from its own. */
const useTicks = keptStore('localStorage', 'share', { ticked: [] as Control[], under: '' });

export default function ShareDialog({ onClose }: { onClose(): void }): ReactNode {
  const config = useLab((lab) => lab.run.config);
  const dataset = useLab((lab) => lab.run.dataset);
  const hiddenHere = useLab((lab) => lab.hidden);
  const { ticked, under } = useTicks();
  const hidden = under === hiddenHere.join() ? ticked : hiddenHere;
  const link = `${location.origin}${location.pathname}#/lab?${writeLink({ config, hidden })}`;
  return (
    <Modal opened onClose={onClose} title="Share this setup" size="lg">
      <Stack>
        <Hint size="sm">
          The link holds the settings and the seed. Whoever opens it and presses Train gets the same run on
          the same backend.
          {config.credit.code &&
            ' It holds your estimator too, which they are shown and asked about before it runs.'}
        </Hint>
        <Copyable label="Link" value={link} />
        {LOOPBACK.test(location.hostname) && (
          <Callout color="yellow">
            This link points at {location.hostname}, so it works on this computer only. To share it, host the
            lab (the repository has a GitHub Pages workflow) and copy the link there.
          </Callout>
        )}
        {dataset && (
          <Callout color="yellow">
            A link cannot carry {dataset.name}. Send the run file instead: it is under Runs.
          </Callout>
        )}
        <Checkbox.Group
          label="Hide controls"
          description="Leave a class only what it should change."
          value={hidden}
          onChange={(names) => useTicks.setState({ ticked: names as Control[], under: hiddenHere.join() })}
        >
          <SimpleGrid cols={{ base: 2, xs: 3 }} spacing="xs" mt="xs">
            {Object.entries(HIDEABLE).map(([name, label]) => (
              <Checkbox size="sm" key={name} value={name} label={label} />
            ))}
          </SimpleGrid>
        </Checkbox.Group>
      </Stack>
    </Modal>
  );
}
