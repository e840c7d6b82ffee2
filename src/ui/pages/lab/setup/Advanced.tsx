import { Accordion, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLab } from '../../../shell/currentRun/store';
import { LabField } from './LabField';
import { sectionsOf } from '../../../components/settings/sections';

/** An item's value becomes part of an element id, which must hold no spaces. */
const idOf = (title: string): string => title.replaceAll(' ', '-');

/** Every setting but those in `shownAbove`. */
export default function Advanced({ shownAbove }: { shownAbove: string[] }): ReactNode {
  const config = useLab((lab) => lab.run.config);
  const player = useLab((lab) => lab.player);
  const [open, setOpen] = useState<string | null>(null);
  return (
    <Accordion
      value={open}
      onChange={setOpen}
      transitionDuration={0}
      styles={{ control: { paddingInline: 0 }, content: { paddingInline: 0 }, label: { paddingBlock: 8 } }}
    >
      {sectionsOf(config, player).map(({ title, paths }) => (
        <Accordion.Item key={title} value={idOf(title)}>
          <Accordion.Control fz="sm">{title}</Accordion.Control>
          <Accordion.Panel>
            <Stack gap="sm">
              {open === idOf(title) &&
                paths
                  .filter((path) => !shownAbove.includes(path))
                  .map((path) => <LabField key={path} path={path} />)}
            </Stack>
          </Accordion.Panel>
        </Accordion.Item>
      ))}
    </Accordion>
  );
}
