import { useState, type ReactNode } from 'react';
import { goTo } from '../app/route';
import type { Lesson } from './lesson';
import { markFinished } from './progress';
import { StepView } from './StepView';

export function LessonView({ name, lesson }: { name: string; lesson: Lesson }): ReactNode {
  const [index, setIndex] = useState(0);
  const move = (next: number): void => {
    scrollTo(0, 0);
    if (next < lesson.steps.length) return setIndex(next);
    markFinished(name);
    goTo('lessons');
  };
  return <StepView key={index} lesson={lesson} index={index} onMove={move} />;
}
