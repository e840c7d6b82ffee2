title: How wrong is my estimator?
topic: True credit
minutes: 10
summary: Replay a turn many times to learn what it was really worth, and hold the estimators against that.

steps:
  - title: Turn by turn
    text: >
      A turn's true credit is Q − V: the reward to come if its action is kept, less the reward to come if it
      is drawn again. A simulator can measure both, by forking the rollout at that turn and playing on many
      times.
    question: On turns that clearly helped or harmed, how often does CoD's advantage have the right sign?
    options:
      higher: Nearly always
      same: About nine times in ten
      lower: Less often than that
    preset: cod-lake
    settings: { updates: 30 }
    controls: [updates]
    view: scorecard
    test: { figure: 'agreement:cod', against: 0.9, matters: 0.03 }
    explanation:
      - >
        CoD's sign agreed with the truth on {{agreement:cod}} of the clear turns, and GRPO's on
        {{agreement:grpo}}. A coin would get half.
      - >
        An advantage comes from one continuation, with all its luck, and every turn of an episode shares it. A
        good move in an episode that later goes wrong is blamed with the rest.

  - title: On average
    text: >
      Training follows the mean gradient over many turns, in which luck cancels and bias does not. The bias
      says how far that mean points from where the reward really rises. Per-task credit ignores what a note
      does for later tasks.
    question: Whose mean gradient is closer to the true one?
    options:
      higher: CoD
      lower: Per-task credit
      same: There is no clear difference
    preset: cod-lake
    settings: { updates: 30 }
    controls: [updates]
    view: scorecard
    test: { figure: 'bias:per-task minus bias:cod', matters: 0.03 }
    explanation:
      - >
        The bias, which is 1 less the cosine to the true gradient, is {{bias:cod}} for CoD, {{bias:per-task}}
        for per-task credit and {{bias:grpo}} for plain GRPO.
      - >
        An estimator can be wrong on many turns and still right on average: that is noise, and a larger batch
        cures it. One that leaves out a consequence is biased, and no batch is large enough.
