import { CloseButton, Group, Stack, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { refusalOf } from '../../../core/errors';
import { SETTINGS, valueAt, type Changes } from '../../../training/config/edit';
import { Select } from '../../components/controls/Select';
import { SettingField } from '../../components/settings/SettingField';
import { SERIES } from '../../components/colours';
import { SmallButton } from '../../components/controls/buttons';
import { applyVariant, MAX_VARIANTS, MIN_VARIANTS, offeredFor } from './plan';
import { usePlan } from './store';

function VariantCard({ index }: { index: number }): ReactNode {
  const { base, variants } = usePlan();
  const changes = variants[index];
  const replace = (next: Changes): void => void usePlan.setState({ variants: variants.with(index, next) });
  const without = (path: string): Changes =>
    Object.fromEntries(Object.entries(changes).filter(([other]) => other !== path));
  return (
    <Stack
      gap={6}
      className="card"
      p="xs"
      role="group"
      aria-label={`Variant ${index + 1}`}
      style={{ borderLeft: `3px solid ${SERIES[index]}` }}
    >
      <Group justify="space-between" wrap="nowrap" gap="xs">
        <Text size="xs" fw={650} flex="none">
          Variant {index + 1}
        </Text>
        <Select
          options={offeredFor(base)}
          aria-label="Change a setting"
          placeholder="Change a setting…"

          flex={1}
          onChange={(path) => replace({ [path]: valueAt(base, path), ...changes })}
        />
        <CloseButton
          size="sm"
          aria-label="Remove the variant"
          disabled={variants.length <= MIN_VARIANTS}
          onClick={() => usePlan.setState({ variants: variants.toSpliced(index, 1) })}
        />
      </Group>
      {Object.entries(changes).map(([path, value]) => (
        <Group key={path} gap="xs" wrap="nowrap" align="flex-end">
          <div style={{ flex: 1 }}>
            <SettingField
              path={path}
              setting={{ ...SETTINGS.get(path)!, help: '' }}
              value={value}
              scope={changes}
              onChange={(next) =>
                refusalOf(() => {
                  applyVariant(base, { ...changes, [path]: next });
                  replace({ ...changes, [path]: next });
                })
              }
            />
          </div>
          <CloseButton
            size="sm"
            mb={4}
            aria-label={`Leave ${SETTINGS.get(path)!.title} unchanged`}
            onClick={() => replace(without(path))}
          />
        </Group>
      ))}
    </Stack>
  );
}

export function VariantsEditor(): ReactNode {
  const variants = usePlan((plan) => plan.variants);
  return (
    <Stack gap={6}>
      {variants.map((_, index) => (
        <VariantCard key={index} index={index} />
      ))}
      <SmallButton
        icon={IconPlus}
        disabled={variants.length >= MAX_VARIANTS}
        onClick={() => usePlan.setState({ variants: [...variants, variants.at(-1)!] })}
      >
        Add a variant
      </SmallButton>
    </Stack>
  );
}
