/** Lets rollouts advance together: once each has asked its question or has ended, all are answered at once. */
export function inLockStep<Question, Answer, Result>(
  rollouts: ((ask: (question: Question) => Promise<Answer>) => Promise<Result>)[],
  answerAll: (questions: Question[]) => Promise<Answer[]>,
): Promise<Result[]> {
  return new Promise((resolve, reject) => {
    let waiting: { question: Question; resume(answer: Answer): void }[] = [];
    let playing = rollouts.length;

    function answerIfAllWait(): void {
      if (playing === 0 || waiting.length < playing) return;
      const round = waiting;
      waiting = [];
      answerAll(round.map(({ question }) => question))
        .then((answers) => round.forEach(({ resume }, index) => resume(answers[index])))
        .catch(reject);
    }

    const ask = (question: Question): Promise<Answer> =>
      new Promise((resume) => {
        waiting.push({ question, resume });
        answerIfAllWait();
      });
    const results = rollouts.map(async (play) => {
      const result = await play(ask);
      playing--;
      answerIfAllWait();
      return result;
    });
    Promise.all(results).then(resolve, reject);
  });
}
