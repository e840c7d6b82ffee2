import { Table, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './DataTable.module.css';

interface Props {
  label: string;
  head: ReactNode[];
  /** The first cell of each row is its heading. */
  rows: ReactNode[][];
  /** Too wide for a phone, where each row is then a block. The headings must be text. */
  stacks?: boolean;
  /** With these, a row can be chosen: by a click, or by the button that its heading becomes. */
  chosen?: number;
  onChoose?(row: number): void;
}

/** A table that scrolls sideways on a narrow screen, by keyboard too. */
export function DataTable({ label, head, rows, stacks, chosen, onChoose }: Props): ReactNode {
  return (
    <div role="region" aria-label={label} tabIndex={0} style={{ overflowX: 'auto' }}>
      <Table aria-label={label} className={`numeric ${stacks ? classes.stacks : ''}`} verticalSpacing={6}>
        <Table.Thead>
          <Table.Tr>
            {head.map((cell, column) => (
              <Table.Th key={column} fz="xs" c="dimmed">
                {cell}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map(([heading, ...cells], row) => (
            <Table.Tr key={row} className={onChoose && classes.choice} onClick={() => onChoose?.(row)}>
              <Table.Th scope="row" fw={500}>
                {onChoose ? (
                  <UnstyledButton aria-pressed={row === chosen}>{heading}</UnstyledButton>
                ) : (
                  heading
                )}
              </Table.Th>
              {cells.map((cell, column) => (
                <Table.Td key={column} data-label={stacks ? head[column + 1] : undefined}>
                  {cell}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
