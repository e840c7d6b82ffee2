title: Learning to take notes
topic: CoD
minutes: 10
summary: A note helps later tasks, never the one just played. See which kind of credit teaches an agent to write one.

steps:
  - title: Who pays for the note?
    text: >
      The agent crosses several lakes in a row, never told which action moves which way. Between lakes it
      rewrites a note, and nothing else is carried over. Per-task credit gives each episode its own reward.
      CoD gives it the mean reward of the tasks still to come.
    question: On the last lake of the sequence, which agent does better?
    options:
      higher: CoD
      lower: Per-task credit
      same: There is no clear difference
    preset: cod-lake
    settings: { updates: 60 }
    variants:
      Per task: { credit.estimator: per-task }
      CoD:
    seeds: 3
    controls: [updates]
    charts: [last-task, first-task]
    test: { figure: last-task of CoD minus last-task of Per task, matters: 0.03 }
    explanation:
      - >
        From the first lake to the last, success goes from {{first-task of CoD}} to {{last-task of CoD}} with
        CoD, and from {{first-task of Per task}} to {{last-task of Per task}} with per-task credit.
      - >
        Writing a note earns no reward of its own. Under per-task credit its advantage is therefore always
        zero, and the writer gets no gradient. That makes it a weak baseline, as any credit that reaches the
        note could beat it. The next step tries a fair one.

  - title: Why not one return for everything?
    text: >
      Plain GRPO also pays the note: it gives every turn the reward of the whole sequence. Each episode is
      then credited with the tasks before it too, which it cannot have changed. The two variants differ only
      in their credit.
    question: After training, which does better on the last lake?
    options:
      higher: CoD
      lower: Plain GRPO
      same: There is no clear difference
    preset: cod-lake
    settings: { updates: 60 }
    variants:
      GRPO: { credit.estimator: grpo }
      CoD:
    seeds: 3
    controls: [batch.groups, updates]
    charts: [last-task]
    test: { figure: last-task of CoD minus last-task of GRPO, matters: 0.03 }
    explanation:
      - >
        On the last lake of fresh sequences, CoD ends at {{last-task of CoD}} and GRPO at {{last-task of
        GRPO}}. Averaged over training, which shows who got there sooner, CoD's lead is {{training-last-task
        of CoD minus training-last-task of GRPO}}.
      - >
        Both pay the note for the future, so both can learn it. Rewards from the past add only noise to the
        gradient, and noise costs less the larger the batch is. Try fewer groups per update.
    reflect: Which comparison would you put in a paper's abstract, this one or the last, and why?
