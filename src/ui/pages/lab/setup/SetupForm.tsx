import { Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconChevronDown, IconChevronRight } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { OWN } from '../../../../algorithms/advantages/methods/own';
import { differences } from '../../../../training/config/edit';
import type { Control } from '../../../../training/config/link';
import { playsOwn, type Config } from '../../../../training/config/schema';
import { presetConfig, PRESETS } from '../../../../training/presets';
import { pretrainedConfig } from '../../../../training/pretrained/run';
import { Hint } from '../../../components/blocks';
import { deferred } from '../../../components/Deferred';
import { WithTerms } from '../../../components/glossary/Glossed';
import { plural } from '../../../components/format';
import { reset, useLab } from '../../../shell/currentRun/store';
import { restoredPreset, STAGES } from '../../../components/settings/controls';
import { LinkButton, SmallButton } from '../../../components/controls/buttons';
import { LabField } from './LabField';
import { PlayerField } from './PlayerField';
import { PresetSelect } from '../../../components/settings/PresetSelect';

const Advanced = deferred(() => import('./Advanced'));
const PretrainedSetup = deferred(() => import('../pretrained/PretrainedSetup'));
const EnvironmentField = deferred(() => import('../environment/EnvironmentField'));
const LlmSetup = deferred(() => import('../llm/LlmSetup'));

/** The fold is at the foot of the form, where it would open out of sight. */
const reveal = (fields: HTMLElement | null): void => fields?.scrollIntoView({ block: 'nearest' });

function PresetPicker(): ReactNode {
  const config = useLab((lab) => lab.run.config);
  const { summary, departure } = PRESETS.get(config.preset)!;
  const hidden = useLab((lab) => lab.hidden);
  const isPretrained = useLab((lab) => lab.player === 'pretrained');
  const suited = (preset: Config): Config => (isPretrained ? pretrainedConfig(preset) : preset);
  const original = suited(restoredPreset(config, hidden));
  const changed = Object.keys(differences(original, config)).length;
  return (
    <Stack gap={6}>
      <PresetSelect
        presets={PRESETS}
        value={config.preset}
        onChange={(name) => reset(suited(presetConfig(name)))}
      />
      <Text size="xs">
        <WithTerms text={summary} />
      </Text>
      {departure && (
        <Text component="details" size="xs" c="dimmed">
          <summary>Where it departs from the paper</summary>
          {departure}
        </Text>
      )}
      {changed > 0 && (
        <Hint>
          {plural(changed, 'setting')} changed.{' '}
          <LinkButton onClick={() => reset(original)}>Restore the preset</LinkButton>
        </Hint>
      )}
    </Stack>
  );
}

export function SetupForm(): ReactNode {
  const hidden = useLab((lab) => lab.hidden);
  const player = useLab((lab) => lab.player);
  const isOwn = useLab((lab) => lab.run.config.credit.estimator === OWN);
  const hasOwnEnvironment = useLab((lab) => playsOwn(lab.run.config));
  const [advancedOpen, advanced] = useDisclosure();
  const shows = (control: string): boolean => !hidden.includes(control as Control);
  const trains = player === 'trained' || player === 'pretrained';
  // A link that hides the fold may still show these.
  const folds = shows('advanced');
  const rare = (
    <>
      {shows('loss') && trains && <LabField path={STAGES.loss} />}
      {shows('seed') && <LabField path="seed" />}
    </>
  );
  return (
    <Stack gap={10}>
      {shows('preset') && <PresetPicker />}
      {hasOwnEnvironment && <EnvironmentField />}
      {shows('player') && <PlayerField />}
      {player === 'llm' && <LlmSetup />}
      {player === 'pretrained' && <PretrainedSetup />}
      {Object.entries(STAGES).map(
        ([control, path]) =>
          shows(control) &&
          control !== 'loss' && (
            <Fragment key={path}>
              <LabField path={path} />
              {control === 'credit' && isOwn && <LabField path="credit.code" />}
            </Fragment>
          ),
      )}
      {shows('updates') && trains && <LabField path="updates" />}
      {shows('updates') && trains && <LabField path="maxTokens" />}
      {!folds && rare}
      {folds && (
        <Stack gap={10}>
          <SmallButton
            fullWidth
            justify="space-between"
            aria-expanded={advancedOpen}
            rightSection={advancedOpen ? <IconChevronDown size={15} /> : <IconChevronRight size={15} />}
            onClick={advanced.toggle}
          >
            Advanced settings
          </SmallButton>
          {advancedOpen && (
            <Stack ref={reveal} gap={10}>
              {rare}
            </Stack>
          )}
          {advancedOpen && <Advanced shownAbove={[...Object.values(STAGES), 'credit.code']} />}
        </Stack>
      )}
      {hidden.length > 0 && (
        <Hint>
          This link hides some controls.{' '}
          <LinkButton onClick={() => useLab.setState({ hidden: [] })}>Show them</LinkButton>
        </Hint>
      )}
    </Stack>
  );
}
