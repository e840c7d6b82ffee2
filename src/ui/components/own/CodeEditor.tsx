import { javascript } from '@codemirror/lang-javascript';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { Annotation, EditorState } from '@codemirror/state';
import { tags } from '@lezer/highlight';
import { basicSetup, EditorView } from 'codemirror';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';

const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: 'light-dark(#6741d9, #b197fc)' },
  { tag: [tags.string, tags.number, tags.bool], color: 'light-dark(#087f5b, #63e6be)' },
  { tag: tags.comment, color: 'var(--mantine-color-dimmed)', fontStyle: 'italic' },
]);

const LOOK = EditorView.theme({
  '&': {
    height: '100%',
    border: '1px solid var(--line)',
    borderRadius: '6px',
    fontSize: '0.75rem',
    overflow: 'hidden',
  },
  '&.cm-focused': { outline: '1px solid var(--mantine-color-anchor)' },
  '.cm-scroller': { fontFamily: 'var(--mantine-font-family-monospace)' },
  '.cm-gutters, .cm-tooltip, .cm-panels': {
    background: 'var(--inset)',
    color: 'var(--mantine-color-dimmed)',
    border: 'none',
  },
  '.cm-activeLine, .cm-activeLineGutter': { background: 'transparent' },
  '.cm-cursor': { borderLeftColor: 'var(--mantine-color-text)' },
  '.cm-selectionBackground': {
    background: 'color-mix(in oklab, var(--mantine-color-anchor) 25%, transparent) !important',
  },
});

/** Marks a change that came from outside, so that it is not reported as typed. */
const given = Annotation.define<boolean>();

export interface EditorProps {
  label: string;
  code: string;
  readOnly?: boolean;
  onChange(code: string): void;
}

/** It fills its box. */
export default function CodeEditor({ label, code, readOnly = false, onChange }: EditorProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const report = useEffectEvent(onChange);
  const first = useRef(code);

  useEffect(() => {
    const editor = (view.current = new EditorView({
      parent: box.current!,
      doc: first.current,
      extensions: [
        basicSetup,
        javascript(),
        syntaxHighlighting(COLOURS),
        LOOK,
        EditorView.lineWrapping,
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((one) => one.annotation(given))) report(state.doc.toString());
        }),
      ],
    }));
    return () => editor.destroy();
  }, [label, readOnly]);

  useEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== code)
      view.current!.dispatch({
        changes: { from: 0, to: doc.length, insert: code },
        annotations: given.of(true),
      });
  }, [code, readOnly]);

  return <div ref={box} style={{ height: '100%' }} />;
}
