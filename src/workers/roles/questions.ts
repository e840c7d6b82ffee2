import { describeReach, reachOf, reachWarnings } from '../../envs/search/reach';
import { MissingCorpusError, readQuestionFiles, type LoadedQuestions } from '../../logs/read/questions';

/** Null when the questions need a corpus file: an error's class would not survive the way to the page. */
export async function readQuestions(files: File[]): Promise<(LoadedQuestions & { reach: string }) | null> {
  try {
    const { content, warnings } = await readQuestionFiles(files);
    const reach = reachOf(content);
    return { content, reach: describeReach(reach), warnings: [...reachWarnings(reach), ...warnings] };
  } catch (error) {
    if (error instanceof MissingCorpusError) return null;
    throw error;
  }
}
