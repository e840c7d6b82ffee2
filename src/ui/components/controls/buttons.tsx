import {
  ActionIcon,
  Anchor,
  Button,
  FileButton,
  Tooltip,
  type ActionIconProps,
  type AnchorProps,
  type ButtonProps,
} from '@mantine/core';
import { IconUpload, type Icon } from '@tabler/icons-react';
import { useRef, type ComponentProps, type ReactNode } from 'react';

type SmallProps = ButtonProps & Omit<ComponentProps<'button'>, keyof ButtonProps> & { icon?: Icon };

/** The button for all but a view's main action. */
export function SmallButton({ icon: Icon, ...props }: SmallProps): ReactNode {
  return <Button size="xs" variant="default" leftSection={Icon && <Icon size={15} />} {...props} />;
}

/** For a button that stands in a line of text or in a heading. */
export function TinyButton(props: SmallProps): ReactNode {
  return <SmallButton size="compact-xs" {...props} />;
}

export function LinkButton(
  props: AnchorProps & Omit<ComponentProps<'button'>, keyof AnchorProps>,
): ReactNode {
  return <Anchor component="button" inherit underline="always" {...props} />;
}

type IconProps = ActionIconProps & { icon: Icon; label: string; tip?: string; onClick(): void };

export function IconButton({ icon: Icon, label, tip = label, ...props }: IconProps): ReactNode {
  return (
    <Tooltip label={tip}>
      <ActionIcon variant="default" size="input-xs" aria-label={label} {...props}>
        <Icon size={16} />
      </ActionIcon>
    </Tooltip>
  );
}

interface OpenProps extends SmallProps {
  /** The name of the hidden input. */
  label?: string;
  accept?: string;
  multiple?: boolean;
  onFiles(files: File[]): unknown;
}

export function OpenFileButton({ label, accept, multiple, onFiles, ...button }: OpenProps): ReactNode {
  const reset = useRef<() => void>(null);
  const open = (chosen: File | File[] | null): void => {
    const files = [chosen ?? []].flat();
    // So that the same file can be chosen again once it is mended.
    reset.current?.();
    if (files.length > 0) onFiles(files);
  };
  return (
    <FileButton
      {...{ accept, multiple }}
      resetRef={reset}
      inputProps={{ 'aria-label': label }}
      onChange={open}
    >
      {(props) => <SmallButton icon={IconUpload} {...button} {...props} />}
    </FileButton>
  );
}
