import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { messageOf } from '../../../core/errors';
import { isEmbedded, useRoute } from '../../shell/route';
import { placeIn } from './keeping/progress';
import { findLesson, ownLesson, shelve, stepAddress, unpack, type Shelved } from './keeping/shelf';
import { useStored } from './keeping/stored';
import { LessonList } from './LessonList';
import { StepView } from './StepView';

function lookUp(name?: string, packed?: string | null): { found?: Shelved; fault?: string } {
  if (!name) return {};
  try {
    const found = packed ? ownLesson(unpack(packed)) : findLesson(name);
    return found ? { found } : { fault: `There is no lesson “${name}”. Choose one below.` };
  } catch (error) {
    return { fault: `The lesson in this link was not opened. ${messageOf(error)}` };
  }
}

/** A lesson's bare address leads to the step that was last open. */
function ToPlace({ shelved, embedded }: { shelved: Shelved; embedded: boolean }): ReactNode {
  const [place] = useState(() => placeIn(useStored.getState(), shelved.name));
  useEffect(
    () => location.replace(stepAddress(shelved, shelved.lesson.steps[place] ? place : 0, embedded)),
    [shelved, place, embedded],
  );
  return null;
}

export default function LessonsPage(): ReactNode {
  const route = useRoute();
  const packed = new URLSearchParams(route.query).get('file');
  const { found, fault } = useMemo(() => lookUp(route.item, packed), [route.item, packed]);
  useEffect(() => void (found?.isOwn && shelve(found)), [found]);
  if (!found) return <LessonList fault={fault} />;
  if (!route.part) return <ToPlace key={found.name} shelved={found} embedded={isEmbedded(route)} />;
  const index = Number(route.part) - 1;
  if (!found.lesson.steps[index])
    return <LessonList fault={`“${found.lesson.title}” has no step ${route.part}. Choose a lesson below.`} />;
  return (
    <StepView key={`${found.name} ${index}`} shelved={found} index={index} embedded={isEmbedded(route)} />
  );
}
