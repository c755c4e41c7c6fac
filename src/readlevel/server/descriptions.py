"""What the model list says about a model."""

from readlevel.assessment.assessor import Assessor
from readlevel.assessment.scoring import all_sentences
from readlevel.models.contract import Model
from readlevel.models.onnx.encoders import encoders_of
from readlevel.models.store import default_model
from readlevel.readers import parse
from readlevel.render.wording import scale_title
from readlevel.server.assets import sample_text
from readlevel.server.schemas import ModelEntry, ScaleEntry


def describe_model(model: Model) -> ModelEntry:
    """Also scores the sample text, so that the first request finds the word tables loaded."""
    info = model.info
    # A public encoder takes much memory, so it waits for a request that names its model.
    if not any(encoders_of(model)):
        assessor = Assessor(info.language, model, sentences=all_sentences)
        assessor.report(parse(sample_text(info.language)))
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
                higher_is_harder=model.higher_is_harder(scale),
            )
            for scale in model.scales
        ],
        terms=info.terms,
        commercial_use=info.commercial_use,
    )
