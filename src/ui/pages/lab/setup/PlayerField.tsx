import { Input, SegmentedControl } from '@mantine/core';
import type { ReactNode } from 'react';
import { FEATURE_POLICY } from '../../../../policies/features/network';
import { LANGUAGE_POLICY } from '../../../../policies/language/model';
import { TABLE_POLICY } from '../../../../policies/table/model';
import { playsOwn, type Config } from '../../../../training/config/schema';
import { presetConfig, TRAINING_PRESETS } from '../../../../training/presets';
import { pretrainedConfig } from '../../../../training/pretrained/run';
import { setPlayer, useLab } from '../../../shell/currentRun/store';

const PLAYERS = [
  {
    value: FEATURE_POLICY,
    label: 'Small policy',
    help: 'A network that reads no text: code describes each move to it. It trains in seconds.',
  },
  {
    value: LANGUAGE_POLICY,
    label: 'Tiny language model',
    help: 'A transformer that is trained in this tab. It reads the task as text, and writes its moves and notes.',
  },
  {
    value: 'pretrained',
    label: 'Pretrained model',
    help: 'An open model on a Tinker server, such as SkyRL. The lab trains a LoRA adapter for it.',
  },
  {
    value: 'llm',
    label: 'Remote LLM',
    help: 'A model on a server of your choice plays. It is scored, but not trained.',
  },
  { value: 'human', label: 'You', help: 'Play by hand, and see the credit your turns get.' },
];

/** A probe's table is a small policy too. */
const choiceOf = ({ policy }: Config): string =>
  policy.kind === LANGUAGE_POLICY ? LANGUAGE_POLICY : FEATURE_POLICY;

/** The two policies need different batches and step sizes, so a change of policy is a change of preset. */
function configFor(kind: string, config: Config): Config {
  if (kind === choiceOf(config) && !playsOwn(config)) return config;
  const presets = [...TRAINING_PRESETS.keys()]
    .map((name) => presetConfig(name, { seed: config.seed }))
    .filter(({ policy }) => policy.kind === kind);
  return presets.find(({ environment }) => environment === config.environment) ?? presets[0];
}

function choose(value: string): void {
  const { player, run } = useLab.getState();
  // A pretrained model's batch and step size suit no other player.
  const config =
    player === 'pretrained' ? presetConfig(run.config.preset, { seed: run.config.seed }) : run.config;
  if (value === 'pretrained') setPlayer(value, pretrainedConfig(config));
  else if (value === 'llm' || value === 'human') setPlayer(value, config);
  else setPlayer('trained', configFor(value, config));
}

export function PlayerField(): ReactNode {
  const chosen = useLab(({ player, run }) => (player === 'trained' ? choiceOf(run.config) : player));
  const isTable = useLab(
    ({ player, run }) => player === 'trained' && run.config.policy.kind === TABLE_POLICY,
  );
  return (
    <Input.Wrapper
      size="xs"
      label="Player"
      labelElement="div"
      description={
        isTable
          ? 'On a probe the policy is a table, with one row of logits for each state.'
          : PLAYERS.find(({ value }) => value === chosen)!.help
      }
      inputWrapperOrder={['label', 'input', 'description']}
    >
      <SegmentedControl
        mb={5}
        display="flex"
        style={{ flexWrap: 'wrap' }}
        withItemsBorders={false}
        aria-label="Player"
        data={PLAYERS}
        value={chosen}
        onChange={choose}
      />
    </Input.Wrapper>
  );
}
