"""The small model and the settings that the TRL runs share."""

from typing import Any

from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# The model's own template adds a system prompt, which would double the cost of such short tasks.
TEMPLATE = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def load(trained_layers: int) -> tuple[Any, Any]:
    """The model and its tokenizer. Only the top layers learn, to spare most of the backward pass."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    tokenizer.chat_template = TEMPLATE
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")
    model.requires_grad_(False)
    model.model.layers[-trained_layers:].requires_grad_(True)
    return model, tokenizer


def config(output_dir: str, **settings: Any) -> Any:
    shared = {
        "use_cpu": True,
        "bf16": False,
        "gradient_checkpointing": False,
        "lr_scheduler_type": "constant",
        "logging_steps": 1,
        "save_strategy": "no",
        "report_to": "none",
        "disable_tqdm": True,
        "seed": 0,
    }
    return GRPOConfig(output_dir=output_dir, **{**shared, **settings})
