"""`readlevel replicate asghari-hewett`."""

import argparse
import sys
from importlib.util import find_spec
from pathlib import Path

from readlevel.cli.messages import say, warn
from readlevel.core.errors import MissingExtraError, UsageError
from readlevel.render.terminal.console import make_console, plain, show_grid

SUMMARY = "XLM-R and linguistic features for German sentences (Asghari & Hewett 2022)"

_PACKAGES = ("torch", "transformers", "spacy", "sklearn", "pyphen", "wordfreq")


def add_arguments(study: argparse.ArgumentParser) -> None:
    study.add_argument(
        "--protocol",
        choices=("published", "clean"),
        help="clean corrects the features, and keeps each article in one fold (default: both)",
    )
    study.add_argument(
        "--quick",
        action="store_true",
        help="leave out the paper's five fine-tuned networks, which take hours on a CPU",
    )
    study.add_argument(
        "--recipe",
        choices=("frozen", "default", "paper"),
        default="frozen",
        help="of all networks but those five (default: frozen)",
    )
    study.add_argument(
        "--encoder", metavar="NAME|DIR", default="xlm-roberta", help="default: xlm-roberta"
    )
    study.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        default=Path("asghari-hewett-results"),
        help="where the folds are stored (default: asghari-hewett-results)",
    )
    mode = study.add_mutually_exclusive_group()
    mode.add_argument("--dry-run", action="store_true", help="list what is left to run")
    mode.add_argument(
        "--report-only", action="store_true", help="train nothing, and report what is finished"
    )


def run(options: argparse.Namespace) -> int:
    if not all(map(find_spec, _PACKAGES)):
        raise MissingExtraError("This study", "replicate")
    # Imported here, so that --help works without the extra.
    from readlevel.evaluation.replication.asghari_hewett.plan import DESIGNS, Plan
    from readlevel.evaluation.replication.asghari_hewett.report import Report
    from readlevel.evaluation.replication.asghari_hewett.sentences import load_sentences
    from readlevel.evaluation.replication.asghari_hewett.stored import REFERENCE
    from readlevel.training.progress import Progress

    protocols = [options.protocol] if options.protocol else DESIGNS
    designs = tuple(design for protocol in protocols for design in DESIGNS[protocol])
    plan = Plan(options.out, designs, options.encoder, options.recipe, not options.quick)
    sentences = load_sentences()
    tasks, digest = list(plan.tasks()), sentences.digest
    pending = [task for task in tasks if not plan.stored(task, digest)]
    say(f"{len(tasks) - len(pending)} of {len(tasks)} folds are stored in {plan.out}.")
    if outdated := sum(plan.path(task).exists() for task in pending):
        warn(f"{outdated} more are of other data or settings, and a run replaces them.")
    if options.dry_run:
        for task in pending:
            print(f"{task.design}, {task.system}, fold {task.fold + 1}")
        return 0
    if not options.report_only:
        from readlevel.evaluation.replication.asghari_hewett.running import run_tasks

        run_tasks(plan, pending, sentences, Progress(sys.stderr))
    elif not (plan.out / REFERENCE).is_file():
        raise UsageError(f"Nothing is stored in {plan.out} yet. Leave out --report-only.")

    report = Report.of(plan)
    report.write(plan.out)
    console = make_console(sys.stdout)
    for table in report.tables(sentences.test).values():
        console.print(plain(table.title, "bold"))
        show_grid(console, ([*map(plain, row)] for row in (table.header, *table.rows)))
        console.print(*(plain(note) for note in table.notes), end="\n" * (1 + bool(table.notes)))
    say(f"Wrote {', '.join(report.files())} to {plan.out}.")
    return 0
