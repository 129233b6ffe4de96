"""The report on a table's model: one HTML page that needs no network, and prints."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
from plotly.offline import get_plotlyjs

from core.data.reading import Reading
from core.experiment.fitted import FittedExperiment, path_keywords
from core.fitting.paths import path
from core.messages import InputError
from playground.figures.paths import plot_of_path, plot_of_validation
from playground.pages.compare.views.panels import OWN_BEST
from playground.pages.data.report_script import holds_rows, report_script
from playground.pages.data.views import judging, understanding
from playground.pages.data.views.reading import how_it_was_read
from playground.pages.playground.views.training import warning_for
from playground.sharing.exports import tables
from playground.sharing.exports.captions import settings_of
from playground.stage.scene import Plot
from playground.stage.still import still
from playground.state.cache import ResultCache
from playground.state.options import Options
from playground.text.advice import ADJUSTABLE
from playground.text.language import _, language, listed, said, sentences
from playground.text.wording import number

_WIDTH = 680  # pixels, which fit between the margins of A4 and of Letter
_MOST_ROWS = 600  # of a table
_NO_ADVICE: Options = {ADJUSTABLE: {}}  # A reader has no controls to follow it with.
_PAGE = """<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline';
  style-src 'unsafe-inline'; img-src data: blob:">
<title>{title}</title>
<style>{style}</style>
<script>{plotly}</script>
<main>
<h1>{title}</h1>
{body}
</main>
</html>
"""


@dataclass(frozen=True)
class Report:
    """All text goes through `_paragraph`, `_table` or `still`, which keep it text."""

    cache: ResultCache
    fitted: FittedExperiment
    options: Options
    reading: Reading | None  # None for a table out of a saved experiment

    def page(self) -> bytes:
        fitted, upload = self.fitted, self.fitted.experiment.upload
        assert upload
        sections = {
            _("The data"): self._data(),
            _("The model and its strength"): self._strength(),
            _("How well it predicts"): self._judgement(),
            _("Coefficients"): self._coefficients(),
            _("The script that repeats it"): self._script(),
        }
        body = [_paragraph(judging.finding(fitted)), _paragraph(warning_for(fitted, _NO_ADVICE))]
        for heading, parts in sections.items():
            body += [f"<h2>{escape(heading)}</h2>", *parts]
        title = _(
            "Predicting “{target}” in {name}",
            target=upload.choices.target,
            name=upload.name or _("Your table"),
        )
        return _PAGE.format(
            language=language(),
            title=escape(title),
            style=Path(__file__).with_suffix(".css").read_text(encoding="utf-8"),
            plotly=get_plotlyjs(),
            body="\n".join(body),
        ).encode()

    def _data(self) -> Iterator[str]:
        experiment, prepared = self.fitted.experiment, self.fitted.prepared
        assert experiment.upload
        table, choices = experiment.upload.table, experiment.upload.choices
        data = experiment.upload.encoded(experiment.test_share, experiment.data_seed)
        size = _(
            "The table has {rows:,} rows and {columns:,} columns.", rows=len(table), columns=table.shape[1]
        )
        read = [how_it_was_read(self.reading), *map(said, self.reading.notes)] if self.reading else []
        yield _paragraph(sentences(size, *read, *map(said, data.notes)))
        yield _paragraph(_("Features: {columns}.", columns=listed(list(choices.features))))
        if unused := [str(name) for name in table.columns if name not in (choices.target, *choices.features)]:
            yield _paragraph(_("Left out: {columns}.", columns=listed(unused)))
        if len(data.class_names) == 2:
            yield _paragraph(_("The positive class is “{label}”.", label=data.class_names[1]))
        drawing = experiment.drawing
        if prepared.base.is_drawable and (
            erased := len(prepared.base.y) - len(drawing.kept_rows(prepared.base))
        ) + len(drawing.added):
            yield _paragraph(
                _(
                    "Points added by hand: {added:,}. Rows erased: {erased:,}.",
                    added=len(drawing.added),
                    erased=erased,
                )
            )
        split = _(
            "The split is random, with seed {seed}: {train:,} training rows and {test:,} test rows.",
            seed=experiment.data_seed,
            train=len(prepared.train.y),
            test=len(prepared.test.y),
        )
        yield _paragraph(sentences(split, _("Each class gives the same share.") if data.class_names else ""))

    def _strength(self) -> Iterator[str]:
        fitted, experiment = self.fitted, self.fitted.experiment
        balance = [_("Balanced classes")] * experiment.is_balanced
        yield _paragraph(_("Settings: {settings}.", settings=listed([*settings_of(fitted), *balance])))
        if not fitted.model.has_optimum:
            return
        has_prior = fitted.settings.strength is not None
        varied = experiment if has_prior else experiment.but(prior="laplace")
        if not has_prior:
            yield _paragraph(
                _("This model has no prior, and so no strength. For comparison, the plots show L1.")
            )
        strengths = None
        try:
            folds = self.cache.validation(varied)
        except InputError as error:
            yield _paragraph(sentences(_("No cross-validation."), said(error.message)))
        else:
            strengths, best = folds.strengths, number(folds.best)
            if has_prior and OWN_BEST.of(self.options):
                yield _paragraph(
                    _(
                        "Five-fold cross-validation on the training rows chose λ = {best}, which has the "
                        "least held-out loss. The test rows had no part in that.",
                        best=best,
                    )
                )
            elif has_prior:
                yield _paragraph(
                    _("The strength was set by hand. Cross-validation would choose λ = {best}.", best=best)
                )
            yield _figure([plot_of_validation(folds)])
        with suppress(InputError):
            found = path(
                *fitted.prepared.train, strengths=strengths, **path_keywords(varied, fitted.prepared)
            )
            yield _figure([plot_of_path(found, [said(name) for name in fitted.prepared.features.names])])

    def _judgement(self) -> Iterator[str]:
        fitted = self.fitted
        if fitted.takes_threshold:
            yield _paragraph(_("The threshold is {value}.", value=number(fitted.threshold or 0.5, 6)))
        if fitted.threshold and fitted.test:
            yield _paragraph(
                _("A threshold that was picked by looking at the test rows makes them look better.")
            )
        yield _table(judging.metrics_table(fitted))
        if not fitted.prepared.dataset.is_regression:
            yield _table(judging.confusion_table(fitted))
        if plots := judging.plots(fitted):
            yield _figure(plots)

    def _coefficients(self) -> Iterator[str]:
        fitted = self.fitted
        yield _paragraph(understanding.how_to_read(fitted, _NO_ADVICE))
        yield _table(tables.weights(fitted))
        yield _paragraph(understanding.about_intervals(fitted))
        if plot := understanding.intervals_plot(fitted):
            yield _figure([plot])
        if understanding.can_resample(fitted) and understanding.is_resampled_at_once(self.cache, fitted):
            yield _figure([understanding.resampling_plot(self.cache, fitted)])
            yield _paragraph(understanding.about_resampling())

    def _script(self) -> Iterator[str]:
        about = _("Run it beside the table's file, or give it the file's path.")
        yield _paragraph(
            _("It holds the rows, since they differ from the file's.") if holds_rows(self.fitted) else about
        )
        yield f"<pre><code>{escape(report_script(self.fitted))}</code></pre>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""


def _table(columns: tables.Columns) -> str:
    def cell(value: Any) -> str:
        return escape(number(float(value), 4) if isinstance(value, float | np.floating) else str(value))

    rows = list(zip(*(values for _title, values in columns), strict=True))
    head = "".join(f"<th>{escape(title)}</th>" for title, _values in columns)
    body = "".join(
        f"<tr>{''.join(f'<td>{cell(value)}</td>' for value in row)}</tr>" for row in rows[:_MOST_ROWS]
    )
    more = _(
        "These are the first {shown:,} of {count:,} rows. The CSV file has all.",
        shown=_MOST_ROWS,
        count=len(rows),
    )
    table = f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    return table + _paragraph(more if len(rows) > _MOST_ROWS else "")


def _figure(plots: Sequence[Plot]) -> str:
    figure = still(plots, is_compact=True).update_layout(width=_WIDTH)
    drawn = figure.to_html({"staticPlot": True}, include_plotlyjs=False, full_html=False)
    return f'<figure aria-label="{escape(listed([plot.title for plot in plots]))}">{drawn}</figure>'
