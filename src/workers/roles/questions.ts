import { MissingCorpusError, readQuestionFiles, type LoadedQuestions } from '../../traces/questions';

/** Null when the questions need a corpus file: an error's class would not survive the way to the page. */
export function readQuestions(files: File[]): Promise<LoadedQuestions | null> {
  return readQuestionFiles(files).catch((error: unknown) => {
    if (error instanceof MissingCorpusError) return null;
    throw error;
  });
}
