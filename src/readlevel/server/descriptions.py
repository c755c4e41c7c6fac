"""What the model list says about a model."""

from readlevel.assessment.api import assess
from readlevel.models.contract import Model
from readlevel.models.store import default_model
from readlevel.render.html import higher_is_harder
from readlevel.render.wording import scale_title
from readlevel.server.assets import sample_text
from readlevel.server.schemas import ModelEntry, ScaleEntry


def describe_model(model: Model) -> ModelEntry:
    """Scores the sample text, which shows the direction of each scale and loads the word tables."""
    info = model.info
    sample = assess(sample_text(info.language), info.language, model, sentences=True)
    return ModelEntry(
        name=info.name,
        version=info.version,
        language=info.language,
        default=info.name == default_model(info.language).info.name,
        scales=[
            ScaleEntry(
                name=scale.name,
                title=scale_title(scale.name),
                labels=list(scale.labels),
                low=scale.low,
                high=scale.high,
                higher_is_harder=higher_is_harder(sample, scale.name),
            )
            for scale in model.scales
        ],
        terms=info.terms,
        commercial_use=info.commercial_use,
    )
