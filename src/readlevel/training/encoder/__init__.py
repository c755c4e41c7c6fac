"""Fine-tuning a Transformers encoder. Needs the `encoder` extra, but for recipes and presets."""
