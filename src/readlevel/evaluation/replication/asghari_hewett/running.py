"""Running what is not stored yet, one fold at a time."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from readlevel.evaluation.experiment.stopwatch import Stopwatch
from readlevel.evaluation.replication.asghari_hewett.fine_tuning import fine_tune_fold
from readlevel.evaluation.replication.asghari_hewett.plan import FINE_TUNED, Plan, Task
from readlevel.evaluation.replication.asghari_hewett.sentences import Sentences
from readlevel.evaluation.replication.asghari_hewett.splits import folds_of
from readlevel.evaluation.replication.asghari_hewett.stored import (
    REFERENCE,
    Answers,
    Reference,
    read,
    rounded,
    write,
)
from readlevel.evaluation.replication.asghari_hewett.systems import Systems
from readlevel.training.progress import Progress


def run_tasks(plan: Plan, tasks: Sequence[Task], sentences: Sentences, progress: Progress) -> None:
    work, path, digest = plan.out / ".work", plan.out / REFERENCE, sentences.digest
    folds = {design: folds_of(design, sentences.rated) for design in plan.designs}
    with ExitStack() as files:
        systems = Systems(sentences, plan, work, progress, files)
        is_current = path.is_file() and read(path, Reference).data == digest
        if not is_current or any(task.system == "linear" for task in tasks):
            write(path, _reference(sentences, systems))
        for number, task in enumerate(tasks):
            if task.system == FINE_TUNED:
                progress.say(f"Fine-tuning fold {task.fold + 1}")
            elif not number or task.system != tasks[number - 1].system:
                progress.say(f"System {task.system}")
            stopwatch, fold = Stopwatch(), folds[task.design][task.fold]
            if task.system == FINE_TUNED:
                answers = fine_tune_fold(sentences, fold, plan, work, progress)
            else:
                scores, inner = systems.run(task.system, task.design, fold)
                answers = Answers(
                    digest,
                    plan.settings(task.system),
                    fold.test.tolist(),
                    rounded(scores[fold.test]),
                    rounded(scores[len(sentences.rated) :]),
                    [] if inner is None else rounded(inner),
                )
            write(plan.path(task), replace(answers, cpu_seconds=stopwatch.read()[0]))
    shutil.rmtree(work, ignore_errors=True)


def _reference(sentences: Sentences, systems: Systems) -> Reference:
    rated = sentences.rated
    articles = np.unique([example.group for example in rated.examples], return_inverse=True)[1]
    return Reference(
        sentences.digest,
        [round(value, 6) for value in rated.values],
        articles.tolist(),
        list(sentences.test),
        {system: rounded(answers) for system, answers in sentences.authors.items()},
        rounded(systems.linear(np.arange(len(rated)), published=True)[len(rated) :]),
        systems.rankings(),
    )
