"""`demo`."""

from cmpwb.cli import options as o
from cmpwb.cli.session import opened, session, show, show_json, workbench

_MODEL = "demo"


def demo(as_json: o.AsJson = False) -> None:
    """Ingest the sample corpora, then train, predict, explain and report on them."""
    from rich.text import Text

    from cmpwb.cli.explain import show_explanation
    from cmpwb.cli.train import show_scores
    from cmpwb.display.findings import finding_lines, sentence_text
    from cmpwb.display.report import answer_lines, brief_parts, ranking_tables
    from cmpwb.display.text import inert
    from cmpwb.models.files import bundled_file
    from cmpwb.models.model import load_model
    from cmpwb.pipeline.prediction import fill_predictions, stored_predictions
    from cmpwb.pipeline.samples import ingest_samples
    from cmpwb.reports.brief import product_brief
    from cmpwb.reports.files import write_report
    from cmpwb.reports.profile import Profile, most_discussed
    from cmpwb.reports.report_json import report_json
    from cmpwb.reports.summary import overview
    from cmpwb_store.models import model_digest
    from cmpwb_store.sentences import sentence_numbers

    with opened(create=True) as store, workbench() as bench:
        workers = bench.workers
        *taught, tested, reviews = ingest_samples(store, workers.progress)
        bundled = bundled_file()
        for corpus in (*taught, tested):
            fill_predictions(store, sentence_numbers(store, corpus), bundled, workers)
        if not model_digest(store, _MODEL):
            bench.train([corpus.name for corpus in taught], name=_MODEL)
        model = load_model(store, _MODEL)
        scores = bench.evaluate(tested.name, model=_MODEL)
        results = [
            (sentence, analysis)
            for sentence, analysis in stored_predictions(
                store, sentence_numbers(store, tested), model.file
            )
            if analysis and " than " in sentence.text
            if analysis.predictions[0].winner and analysis.predictions[0].aspect
        ][:3]
        sentence, pair = results[0][0], results[0][0].pairs[0]
        explanation = bench.explain(sentence.pair_id(pair), model=_MODEL)
        report = bench.report(reviews.name).report
    page = session.store.with_name(f"{session.store.stem}-demo.html")
    if fresh := not page.exists():
        write_report(report, page, force=False)
    if as_json:
        show_json(
            {"evaluate": scores, "explain": explanation.json(), "report": report_json(report)}
        )
        return

    def step(command: str) -> None:
        show("", Text(f"$ cmpwb {command}", "bold blue"))

    show(
        inert(
            f"The samples are in {session.store}. They are model-labelled: scores are a smoke test."
        )
    )
    step(f"train {' '.join(corpus.name for corpus in taught)} --name {_MODEL}")
    step(f"evaluate --corpus {tested.name} --model {_MODEL}")
    show_scores(scores)
    step(f"predict --corpus {tested.name} --model {_MODEL}")
    for shown, analysis in results:
        show(sentence_text(shown), *finding_lines(shown, analysis, everything=False))
    step(f"explain {sentence.pair_id(pair)} --model {_MODEL}")
    show_explanation(explanation, 1)
    step(f"report --corpus {reviews.name}")
    show(answer_lines(overview(report)), "", *ranking_tables(report, 10))
    product = most_discussed(report)[0]
    step(f'report --corpus {reviews.name} "{product}"')
    show(*brief_parts(report, product_brief(Profile(report, product))))
    step(f"report --corpus {reviews.name} --out {page.name}")
    state = "has the whole report" if fresh else "was there already, and is left as it was"
    show(
        inert(f"{page} {state}. Open it in a browser."),
        "Next: `cmpwb tui` to browse the samples, or `cmpwb ingest` for your own reviews.",
    )
